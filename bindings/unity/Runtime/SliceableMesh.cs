using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Events;

namespace Sunder.Unity
{
    /// <summary>
    /// A rigid or skinned mesh that planes, blades and blows break into capped pieces, which can be broken again.
    /// Everything is in world space. Each operation returns the new objects, and none for a miss.
    /// </summary>
    [AddComponentMenu("Sunder/Sliceable Mesh"), DisallowMultipleComponent]
    public sealed class SliceableMesh : MonoBehaviour
    {
        [Tooltip("For the cut faces. With none, they get the mesh's first material.")]
        public Material capMaterial;

        [Tooltip("Repeats of the cap's texture in a unit of the mesh.")]
        public float capUvScale = 1;

        [Tooltip("For a mesh with holes: close them with hidden patches, cut it as cloth with no caps, or refuse.")]
        public OpenPolicy open = OpenPolicy.Seal;

        [Tooltip("A piece for each connected part, or one for each side.")]
        public SplitMode split = SplitMode.Islands;

        [Tooltip("For a skinned mesh: its largest piece stays on this object and goes on animating.")]
        public bool keepAnimating = true;

        [Tooltip("Otherwise an object that has broken up is only deactivated.")]
        public bool destroyOriginal = true;

        public PieceSettings pieces = new PieceSettings();

        [Tooltip("Gets the original and its pieces. The pieces share this event.")]
        public UnityEvent<GameObject, GameObject[]> onCut = new UnityEvent<GameObject, GameObject[]>();

        // A piece's caps have a submesh already, which later caps join.
        [SerializeField, HideInInspector] int capSubmesh = -1;

        static readonly SolidPieces Output = new SolidPieces();
        DrawnMesh drawn;
        Solid solid;
        Swing swing;
        [NonSerialized] Mesh loaded;

        bool IsLive => enabled && gameObject.activeInHierarchy;
        Affine[] Bones => drawn.Rig?.Bones;
        float[] MorphWeights => drawn.Rig?.MorphWeights;
        bool KeepsLargest => drawn.Rig != null && keepAnimating;

        SolidPieceDef PieceDef => new SolidPieceDef
        {
            CapMaterial = capSubmesh,
            CapUvScale = capUvScale,
            Skin = KeepsLargest ? SkinMode.Keep : SkinMode.Freeze,
            Mass = KeepsLargest,
        };

        /// <summary>Cuts with the endless plane through a point.</summary>
        public GameObject[] Slice(Vector3 point, Vector3 normal)
        {
            if (!Prepare()) return Array.Empty<GameObject>();
            Vector3 localNormal = transform.localToWorldMatrix.transpose.MultiplyVector(normal);
            var def = new SliceDef { Plane = new CutPlane(ToLocal(point), localNormal.ToSunder()), Split = split };
            solid.Slice(def, Output, PieceDef, Bones, MorphWeights);
            return BreakUp();
        }

        /// <summary>Call it in each frame with where a blade's edge is. It cuts once the blade has passed right through.</summary>
        public GameObject[] Swing(Vector3 hilt, Vector3 tip)
        {
            if (!Prepare()) return Array.Empty<GameObject>();
            if (swing == null) swing = new Swing();
            var def = new SwingDef { Blade = new Blade(ToLocal(hilt), ToLocal(tip)), Split = split };
            swing.Advance(solid, def, Output, PieceDef, Bones, MorphWeights);
            return BreakUp();
        }

        /// <summary>Forgets where the blade was, so that the next swing does not cut on its way from there.</summary>
        public void EndSwing() => swing?.Reset();

        /// <summary>Breaks into about so many pieces, which are smaller near an impact.</summary>
        public GameObject[] Shatter(int count, int seed = 0, Vector3? impact = null)
        {
            if (!Prepare()) return Array.Empty<GameObject>();
            var def = new ShatterSolidDef { Count = count, Seed = unchecked((ulong)seed) };
            if (impact.HasValue) def.Impact = ToLocal(impact.Value);
            solid.Shatter(def, Output, PieceDef, Bones, MorphWeights, executor: Workers.Executor);
            return BreakUp();
        }

        /// <summary>
        /// Reads the mesh now and not at the first cut, and returns whether this can be cut. Giving the object another
        /// mesh is noticed; after changing the mesh itself, call <see cref="Reload"/>.
        /// </summary>
        public bool Prepare()
        {
            if (!IsLive) return false;
            if (solid == null || drawn.Mesh != loaded)
            {
                Reload();
                drawn = new DrawnMesh(this);
                using (TriangleMesh mesh = MeshReader.Read(drawn.Load()))
                {
                    if (capSubmesh != drawn.Mesh.subMeshCount - 1) capSubmesh = drawn.Mesh.subMeshCount;
                    Adopt(new Solid(mesh, new SolidDef { Open = open, PatchMaterial = capSubmesh + 1 }));
                }
            }
            drawn.Rig?.ReadPose();
            return true;
        }

        /// <summary>Makes the next cut read the mesh again.</summary>
        public void Reload()
        {
            solid?.Dispose();
            solid = null;
        }

        void OnDestroy()
        {
            Reload();
            swing?.Dispose();
        }

        Vec3 ToLocal(Vector3 point) => transform.InverseTransformPoint(point).ToSunder();

        void Adopt(Solid made)
        {
            Reload();
            solid = made;
            loaded = drawn.Mesh;
        }

        GameObject[] BreakUp()
        {
            if (!Output.WasCut) return Array.Empty<GameObject>();
            TryGetComponent(out HittableMesh hittable);
            SurfaceAnchor[] anchors = hittable != null ? hittable.SettleAnchors() : Array.Empty<SurfaceAnchor>();
            Material[] materials = MaterialsWithCap();
            int kept = KeepsLargest ? LargestPiece() : -1;

            var made = new List<GameObject>();
            for (int i = 0; i < Output.Count; i++)
            {
                if (i != kept) made.Add(MakePiece(Output[i], materials, hittable));
            }
            if (kept >= 0) Become(Output[kept], materials);
            else Pieces.Retire(gameObject, destroyOriginal);
            if (hittable != null) hittable.Teleport();

            if (anchors.Length > 0)
            {
                List<HitBody> heirs = made.ConvertAll(piece => piece.GetComponent<HitBody>());
                heirs.Add(hittable);
                foreach (SurfaceAnchor anchor in anchors) anchor.AttachToNearest(heirs);
            }
            GameObject[] result = made.ToArray();
            onCut.Invoke(gameObject, result);
            return result;
        }

        Material[] MaterialsWithCap()
        {
            Material[] materials = drawn.Renderer != null ? drawn.Renderer.sharedMaterials : new Material[0];
            bool hasCap = loaded.subMeshCount > capSubmesh && materials.Length > capSubmesh;
            Array.Resize(ref materials, capSubmesh + 1);
            if (!hasCap) materials[capSubmesh] = capMaterial != null ? capMaterial : materials[0];
            return materials;
        }

        static int LargestPiece()
        {
            int largest = 0;
            for (int i = 1; i < Output.Count; i++)
            {
                if (Output[i].Mass.Volume > Output[largest].Mass.Volume) largest = i;
            }
            return largest;
        }

        void Become(SolidPiece piece, Material[] materials)
        {
            drawn.Replace(piece.Mesh, materials.Length);
            drawn.Renderer.sharedMaterials = materials;
            Adopt(piece.TakeSolid());
        }

        Solid TakeRigidSolid(SolidPiece piece)
        {
            if (!KeepsLargest) return piece.TakeSolid();
            using (TriangleMesh posed = piece.Mesh.Pose(Bones, MorphWeights))
                return new Solid(posed, new SolidDef { Open = open, PatchMaterial = capSubmesh + 1 });
        }

        GameObject MakePiece(SolidPiece source, Material[] materials, HittableMesh hittable)
        {
            Solid rigid = TakeRigidSolid(source);
            GameObject piece = Pieces.Make(this, pieces, free: drawn.Rig != null);
            if (pieces.colliders) Pieces.AddCollider(piece, source.Collider, rigid.Mesh, this);
            Pieces.Draw(piece, MeshWriter.Write(rigid.Mesh, new Mesh { name = loaded.name }, materials.Length), materials, drawn.Renderer);
            if (pieces.rigidBodies) Pieces.AddRigidBody(piece, open == OpenPolicy.Sheet ? source.Collider : rigid.Mesh, pieces.density, this);
            if (hittable != null) hittable.CopyTo(piece);

            SliceableMesh copy = piece.AddComponent<SliceableMesh>();
            copy.capMaterial = capMaterial;
            copy.capUvScale = capUvScale;
            copy.capSubmesh = capSubmesh;
            copy.open = open;
            copy.split = split;
            copy.pieces = pieces.Clone();
            copy.onCut = onCut;
            copy.drawn = new DrawnMesh(copy);
            copy.Adopt(rigid);
            return piece;
        }
    }
}
