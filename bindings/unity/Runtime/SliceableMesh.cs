using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using UnityEngine;
using UnityEngine.Events;

namespace Sunder.Unity
{
    /// <summary>
    /// A rigid or skinned mesh that planes, blades, tools and blows break into capped pieces, which can be broken again.
    /// Everything is in world space. Each operation returns the new objects, and none for a miss.
    ///
    /// A <see cref="MeshGroup"/> reads the renderers into one solid. A cut of that makes a <see cref="Breakage"/>, whose
    /// fragments are dressed as hidden objects, and then launched together: see SliceableMesh.Pieces.cs.
    /// SliceableMesh.Background.cs spreads the same steps over workers and frames.
    /// </summary>
    [AddComponentMenu("Sunder/Sliceable Mesh"), DisallowMultipleComponent]
    public partial class SliceableMesh : MonoBehaviour
    {
        [Tooltip("Cuts the meshes of the children too, all as one. An object with no mesh of its own always does.")]
        public bool includeChildren;

        [Tooltip("For the cut faces. With none, they look like the surface around them.")]
        public Material capMaterial;

        [Tooltip("For each of the mesh's materials, that of the cut faces under it. Empty slots use Cap Material.")]
        public Material[] capMaterials = new Material[0];

        [Tooltip("Repeats of the cap's texture in a unit of the mesh.")]
        public float capUvScale = 1;

        [Tooltip("For a mesh with holes: close them with hidden patches, cut it as cloth with no caps, or refuse.")]
        public OpenPolicy open = OpenPolicy.Seal;

        [Tooltip("Above 0, the mesh is hollow, with walls of this thickness in its own units."), Min(0)]
        public float wallThickness;

        [Tooltip("Its materials draw both sides. A part that is inside out is then turned, and never taken for a flame.")]
        public bool doubleSided;

        [Tooltip("A piece for each connected part, or one for each side.")]
        public SplitMode split = SplitMode.Islands;

        [Tooltip("For a skinned mesh: its largest piece stays on this object and goes on animating.")]
        public bool keepAnimating = true;

        [Tooltip("For a skinned mesh: a stump stops following the bones that went with the limb.")]
        public bool rebind;

        [Tooltip("Otherwise an object that has broken up is only deactivated.")]
        public bool destroyOriginal = true;

        [Tooltip("A mesh of more triangles is prepared on a worker thread. So are its breaks and a tool's carves, which then show a few frames later."), Min(0)]
        public int backgroundTriangles = 2000;

        public PieceSettings pieces = new PieceSettings();

        [Tooltip("Gets the original and its pieces. The pieces share this event.")]
        public UnityEvent<GameObject, GameObject[]> onCut = new UnityEvent<GameObject, GameObject[]>();

        // Caps have this submesh, and one after it for each of capMaterials. A piece has them already.
        [SerializeField, HideInInspector] int capSubmesh = -1;

        /// <summary>Those that are enabled, for blades and tools to search.</summary>
        internal static readonly HashSet<SliceableMesh> Live = new HashSet<SliceableMesh>();

        static SolidPieces output = new SolidPieces();
        MeshGroup group;
        Solid solid;
        Swing swing;
        int[] capSubmeshes = new int[0];

        // Of the solid, or 0 until it is needed.
        [NonSerialized] double volume;

        // Where the bricks of the first shatter began, so that those of later ones line up with them.
        Vector3? brickOrigin;

        // After a dent: the body that holds the mesh on show, which need not be read again.
        Body dented;
        [NonSerialized] Mesh dentedMesh;

        /// <summary>Which pieces of the last shatter touch, and over what faces. It is up to date in <see cref="onCut"/>.</summary>
        public IReadOnlyList<PieceTouch> Contacts { get; private set; } = Array.Empty<PieceTouch>();

        internal bool IsEnabled => enabled && gameObject.activeInHierarchy;

        internal bool IsLive => IsEnabled && !IsBusy;
        internal bool TakesChildren => includeChildren || !(TryGetComponent(out MeshFilter filter) || TryGetComponent(out SkinnedMeshRenderer skin));
        internal virtual bool MakesRagdolls => false;

        // These three are for use after Prepare.
        internal MeshGroup Group => group;
        internal Solid Solid => solid;
        internal int CapSubmesh => capSubmesh;

        int SubmeshCount => capSubmesh + 1 + capMaterials.Length;

        /// <summary>Cuts with the endless plane through a point.</summary>
        public GameObject[] Slice(Vector3 point, Vector3 normal)
        {
            using (FrameBudget.Spend())
            {
                if (!Prepare()) return Array.Empty<GameObject>();
                CutSettings cut = GetSettings();
                Vector3 localNormal = transform.localToWorldMatrix.transpose.MultiplyVector(normal);
                var def = new SliceDef { Plane = new CutPlane(ToLocal(point), localNormal.ToSunder()), Split = split };
                solid.Slice(def, output, cut.PieceDef, cut.Bones, cut.Morphs, cut.Parents, capMaterials: cut.Caps, boneJoints: cut.Joints);
                return output.WasCut ? BreakUp(cut) : Array.Empty<GameObject>();
            }
        }

        /// <summary>
        /// Call it in each frame with where a blade's edge is. It cuts once the blade has passed right through, or on a
        /// skinned mesh through a limb.
        /// </summary>
        public GameObject[] Swing(Vector3 hilt, Vector3 tip)
        {
            using (FrameBudget.Spend())
                return Advance(swing ?? (swing = new Swing()), ToLocal(hilt, tip)) ? BreakUp(GetSettings()) : Array.Empty<GameObject>();
        }

        /// <summary>Forgets where the blade was, so that the next swing does not cut on its way from there.</summary>
        public void EndSwing() => swing?.Reset();

        /// <summary>Breaks into about so many pieces, which are smaller near an impact.</summary>
        public GameObject[] Shatter(int count, int seed = 0, Vector3? impact = null)
        {
            using (FrameBudget.Spend())
            {
                if (!Prepare()) return Array.Empty<GameObject>();
                var def = new ShatterSolidDef { Count = count, Seed = unchecked((ulong)seed) };
                if (impact.HasValue) def.Impact = ToLocal(impact.Value);
                return Finish(Breakage.Shatter(solid, def, Vector3.one, GetSettings(), Workers.Executor));
            }
        }

        /// <summary>Breaks along a pattern. One that is local leaves the rest on this object.</summary>
        public GameObject[] Shatter(FracturePattern pattern, Vector3? impact = null)
        {
            using (FrameBudget.Spend()) return Prepare() ? Finish(Fracture(pattern, impact)) : Array.Empty<GameObject>();
        }

        /// <summary>
        /// Takes a tool's shape out of the mesh, which stays on this object. Returns what came loose, and then the chips.
        /// <see cref="onCut"/> is raised for any carve that changes the mesh.
        /// </summary>
        /// <param name="chips">What was taken away falls as so many pieces.</param>
        public GameObject[] Carve(CarveTool tool, Matrix4x4 toolToWorld, int chips = 0, CarveMode mode = CarveMode.Subtract)
        {
            using (FrameBudget.Spend())
            {
                if (!Prepare()) return Array.Empty<GameObject>();
                Weigh();
                var carving = new Carving(solid, GetSettings(), FittedColliders.PartsToUpdate(this));
                carving.Apply(tool, PlaceTool(toolToWorld, chips, mode));
                Breakage breakage = carving.Finish();
                return breakage != null ? Finish(breakage) : Array.Empty<GameObject>();
            }
        }

        /// <summary>
        /// Reads the mesh now and not at the first cut, and returns whether this can be cut. Giving the object another
        /// mesh is noticed; after changing the mesh itself, call <see cref="Reload"/>.
        /// </summary>
        public bool Prepare()
        {
            if (IsLive && carving != null) carving.Hurry();
            if (!IsLive) return false;
            Load();
            return true;
        }

        /// <summary>Makes the next cut read the mesh again.</summary>
        public void Reload()
        {
            solid?.Dispose();
            solid = null;
            loading = null;
            dented = null;
            volume = 0;
        }

        /// <summary>Makes the next cut take the mesh on show from the body that dented it.</summary>
        internal void ReloadFrom(Body body, Mesh shown)
        {
            Reload();
            dented = body;
            dentedMesh = shown;
        }

        /// <summary>The box around what this draws, in the world.</summary>
        internal Bounds GetBounds()
        {
            var none = new Bounds(transform.position, Vector3.zero);
            if (!TakesChildren) return TryGetComponent(out Renderer own) ? own.bounds : none;
            List<Renderer> shown = Renderers.Under(this);
            Bounds all = shown.Count > 0 ? shown[0].bounds : none;
            foreach (Renderer renderer in shown) all.Encapsulate(renderer.bounds);
            return all;
        }

        internal bool Meets(Bounds box)
        {
            Bounds own = GetBounds();
            Vector3 overlap = Vector3.Min(own.max, box.max) - Vector3.Max(own.min, box.min);
            return overlap.x >= 0 && overlap.y >= 0 && overlap.z >= 0;
        }

        /// <summary>Whether a blade or a tool within a box may cut this. It never cuts whoever holds it.</summary>
        internal bool IsReachedBy(Component tool, LayerMask layers, Bounds box) =>
            (layers & (1 << gameObject.layer)) != 0 && IsLive && Meets(box) && !tool.transform.IsChildOf(transform);

        /// <summary>
        /// One frame of a swing whose state is the caller's, so that several blades may be under way. Returns whether it
        /// cut, in which case the pieces must be taken at once.
        /// </summary>
        internal bool Advance(Swing state, Blade blade)
        {
            if (!Prepare()) return false;
            CutSettings cut = GetSettings();
            state.Advance(solid, new SwingDef { Blade = blade, Split = split }, output, cut.PieceDef, cut.Bones, cut.Morphs, cut.Parents, cut.Caps, cut.Joints);
            return output.WasCut;
        }

        /// <summary>After <see cref="Prepare"/>: takes a limb off. The rest stays on this object, however small it is.</summary>
        internal GameObject[] Sever(SeverDef def)
        {
            using (FrameBudget.Spend())
            {
                CutSettings cut = GetSettings();
                if (!solid.Sever(def, output, cut.Parents, cut.Joints, cut.PieceDef, cut.Bones, cut.Morphs, cut.Caps)) return Array.Empty<GameObject>();
                return Finish(new Breakage().Take(output, cut, cut.KeepsLargest ? output.Count - 1 : -1));
            }
        }

        /// <summary>After <see cref="Prepare"/>: the pieces of a pattern, with nothing in the scene changed.</summary>
        internal Breakage Fracture(FracturePattern pattern, Vector3? impact)
        {
            ShatterSolidDef def = LayOut(pattern, impact, out Vector3 stretch);
            return Breakage.Shatter(solid, def, stretch, GetSettings(), Workers.Executor);
        }

        internal Vec3 ToLocal(Vector3 point) => transform.InverseTransformPoint(point).ToSunder();

        internal Blade ToLocal(Vector3 hilt, Vector3 tip) => new Blade(ToLocal(hilt), ToLocal(tip));

        protected virtual void OnEnable() => Live.Add(this);

        protected virtual void OnDisable() => Live.Remove(this);

        protected virtual void OnDestroy()
        {
            Reload();
            swing?.Dispose();
        }

        /// <summary>The editor calls this on a component that is added by hand.</summary>
        protected virtual void Reset()
        {
            includeChildren = true;
            pieces.maxParts = PieceSettings.Rubble.maxParts;
        }

        /// <summary>Brings the solid and the pose up to date, and waits for a worker that is preparing the solid.</summary>
        void Load()
        {
            if (NeedsReading) solid = Read()();
            if (loading != null)
            {
                Task<Solid> loaded = loading;
                loading = null;
                solid = loaded.GetAwaiter().GetResult();
            }
            group.ReadPose();
        }

        /// <summary>Reads the renderers, and returns the rest of the work, which any thread may do.</summary>
        Func<Solid> Read()
        {
            Body source = dented;
            Reload();
            group = new MeshGroup(this);
            group.Load();
            Mesh first = group.Meshes.First();
            if (!group.IsSingle) capSubmesh = group.GetMaterials().Length;
            else if (capSubmesh < 0 || SubmeshCount != first.subMeshCount) capSubmesh = first.subMeshCount;
            var def = new SolidDef { Open = open, PatchMaterial = SubmeshCount, WallThickness = wallThickness, DoubleSided = doubleSided };
            if (source != null && !source.IsClosed && group.IsSingle && first == dentedMesh)
            {
                // The body goes on taking dents, so a worker may not read it.
                Solid ready = Solid.FromBody(source, def);
                return () => ready;
            }
            TriangleMesh mesh = group.Read();
            return () =>
            {
                using (mesh) return new Solid(mesh, def);
            };
        }

        CarveDef PlaceTool(Matrix4x4 toolToWorld, int chips, CarveMode mode) =>
            new CarveDef { Transform = (transform.worldToLocalMatrix * toolToWorld).ToSunder(), Mode = mode, BitePieces = chips };

        CutSettings GetSettings()
        {
            bool keeps = group.IsSkinned && keepAnimating, ragdolls = MakesRagdolls && group.Skeleton.Count > 0;
            SkinMode skin = ragdolls || (keeps && rebind && group.Skeleton.Count > 0) ? SkinMode.Rebind : keeps ? SkinMode.Keep : SkinMode.Freeze;
            return new CutSettings
            {
                SolidDef = new SolidDef { Open = open, PatchMaterial = SubmeshCount },
                PieceDef = new SolidPieceDef { CapMaterial = capSubmesh, CapUvScale = capUvScale, Skin = skin },
                Caps = CapSubmeshes(), Bones = group.Skeleton.Pose, Morphs = group.MorphWeights,
                Parents = group.Skeleton.Parents, Joints = group.Skeleton.Joints,
                MaxParts = pieces.colliders ? pieces.maxParts : 0,
                MaxKeptParts = !group.IsSkinned && GetComponentInParent<Rigidbody>() != null ? FittedColliders.MostParts : 0,
                KeepsLargest = keeps, KeepsRemainder = keeps || !group.IsSkinned, Ragdolls = ragdolls,
            };
        }

        /// <summary>For each submesh, the one that gets the caps under it. Under a cap there is more of the same.</summary>
        int[] CapSubmeshes()
        {
            if (capSubmeshes.Length != SubmeshCount) capSubmeshes = new int[SubmeshCount];
            for (int i = 0; i < capSubmeshes.Length; i++)
            {
                if (i >= capSubmesh) capSubmeshes[i] = i;
                else if (i < capMaterials.Length && capMaterials[i] != null) capSubmeshes[i] = capSubmesh + 1 + i;
                else capSubmeshes[i] = capMaterial != null ? capSubmesh : i;
            }
            return capSubmeshes;
        }

        /// <summary>Fits a pattern to the object's scale. See <see cref="Breakage.Shatter"/> for the stretch.</summary>
        ShatterSolidDef LayOut(FracturePattern pattern, Vector3? impact, out Vector3 stretch)
        {
            if (pattern == null) throw new ArgumentNullException(nameof(pattern));
            Vector3 scale = Vector3.Max(transform.lossyScale, -transform.lossyScale);
            float unit = Mathf.Max(scale.x, Mathf.Max(scale.y, scale.z)), least = Mathf.Min(scale.x, Mathf.Min(scale.y, scale.z));
            stretch = group.IsSkinned || least > 0.99f * unit || least == 0 ? Vector3.one : scale / unit;

            Bounds box = solid.Mesh.GetBounds().ToUnity();
            ShatterSolidDef def = pattern.ToDef(Vector3.Scale(box.size, stretch), unit > 0 ? unit : 1);
            if (impact.HasValue) def.Impact = Vector3.Scale(transform.InverseTransformPoint(impact.Value), stretch).ToSunder();
            else def.Local = false;
            if (pattern.cells == CellPattern.Bricks && !group.IsSkinned)
                def.CellOrigin = Vector3.Scale((brickOrigin ?? (brickOrigin = box.min)).Value, stretch).ToSunder();
            if (def.Local) Weigh();
            return def;
        }

        /// <summary>Notes the volume before a part is lost, so that the object's rigid body can lose as much of its mass.</summary>
        void Weigh()
        {
            if (volume == 0 && !group.IsSkinned && TryGetComponent(out Rigidbody _)) volume = solid.GetMass().Volume;
        }

        GameObject[] BreakUp(CutSettings cut) => Finish(Breakage.Slice(output, cut));
    }
}
