// Keeps a cut from stalling a frame. A worker does the geometry; the pieces are then given their meshes, hidden, over as
// many frames as the budget asks; and in one last frame they replace the original.
using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Unity.Jobs;
using UnityEngine;

namespace Sunder.Unity
{
    public partial class SliceableMesh
    {
        const int MostCellsInAFrame = 32;

        /// <summary>A carve that is waiting, or is with a worker. Its tool is made there too.</summary>
        struct WaitingCarve
        {
            internal Func<CarveTool> MakeTool;
            internal CarveDef Def;
        }

        readonly List<WaitingCarve> carves = new List<WaitingCarve>();
        [NonSerialized] Errand carving;
        [NonSerialized] bool breaking;

        // The solid that a worker is preparing, or has prepared and no cut has used yet, and the settings that it was given.
        Task<Solid> loading;
        (OpenPolicy, float, bool, int) loadingWith;

        /// <summary>Whether a break is under way in the background. Until it ends, every other cut misses.</summary>
        public bool IsBusy => breaking;

        /// <summary>Whether a cut now would have to wait for a worker, or would miss because of one.</summary>
        internal bool IsWithWorker => breaking || carves.Count > 0 || (loading != null && !loading.IsCompleted);

        /// <summary>Whether a small mesh too is prepared in Start, and not at its first cut.</summary>
        internal virtual bool PreparesAtStart => false;

        (OpenPolicy, float, bool, int) LoadSettings => (open, wallThickness, doubleSided, capMaterials.Length);

        bool NeedsReading => (solid == null && (loading == null || !loadingWith.Equals(LoadSettings))) || group.IsStale;

        bool IsLarge => (solid != null ? solid.Mesh.TriangleCount : new MeshGroup(this).TriangleCount) > backgroundTriangles;

        /// <summary>
        /// Shatters on a worker thread. The object stays whole for a few frames, and the pieces come in
        /// <see cref="onCut"/>. Returns whether it started.
        /// </summary>
        public bool ShatterInBackground(FracturePattern pattern, Vector3? impact = null) => ShatterInBackground(pattern, impact, null);

        /// <summary>Shatters now if that is light work and the frame has time, and otherwise in the background.</summary>
        /// <param name="then">Gets the pieces, or none for a miss, unless the break is called off.</param>
        internal void ShatterSoon(FracturePattern pattern, Vector3 impact, Action<GameObject[]> then)
        {
            bool now = FrameBudget.HasTime && pattern.roughness <= 0 && pattern.count <= MostCellsInAFrame && !IsLarge;
            if (!now && ShatterInBackground(pattern, impact, then)) return;
            GameObject[] made = Shatter(pattern, impact);
            then?.Invoke(made);
        }

        /// <summary>The same with an asset's pieces, for which no mesh is read. False if it was made of other meshes.</summary>
        internal bool BreakSoonInto(FractureAsset asset, Action<GameObject[]> then)
        {
            var shown = new MeshGroup(this);
            if (carves.Count > 0 || !asset.WasMadeOf(shown.Meshes)) return false;
            Reload();
            group = shown;
            capSubmesh = asset.CapSubmesh;
            Errand.Begin(this, Break(Task.FromResult(asset.ToBreakage()), then, wait: false));
            return true;
        }

        /// <summary>Takes the pieces of a swing that has cut. A skin's never wait, since its pose would move on.</summary>
        internal void BreakUpSoon(Action<GameObject[]> then)
        {
            if (group.IsSkinned || !IsLarge)
            {
                then(BreakUp(GetSettings()));
                return;
            }
            CutSettings cut = GetSettings().Snapshot();
            SolidPieces halves = output;
            output = new SolidPieces();
            Errand.Begin(this, Break(Workers.Run(() =>
            {
                using (halves) return Breakage.Slice(halves, cut);
            }), then));
        }

        /// <summary>Carves now if that is light work and the frame has time. Otherwise a worker does, with all others that have gathered.</summary>
        internal void CarveSoon(Func<CarveTool> makeTool, Matrix4x4 toolToWorld, int chips)
        {
            if (!IsLive) return;
            if (carves.Count == 0 && FrameBudget.HasTime && !IsLarge)
            {
                using (CarveTool tool = makeTool()) Carve(tool, toolToWorld, chips);
                return;
            }
            carves.Add(new WaitingCarve { MakeTool = makeTool, Def = PlaceTool(toolToWorld, chips, CarveMode.Subtract) });
            if (carves.Count == 1) carving = Errand.Begin(this, CarveAll());
        }

        /// <summary>Does at load time what would otherwise slow the frame of the first cut.</summary>
        internal virtual void WarmUp()
        {
            if (solid != null || loading != null || !IsLive) return;
            if (IsLarge) Errand.Begin(this, LoadInTurn());
            else if (PreparesAtStart) Prepare();
        }

        void Start() => WarmUp();

        bool ShatterInBackground(FracturePattern pattern, Vector3? impact, Action<GameObject[]> then)
        {
            if (pattern == null) throw new ArgumentNullException(nameof(pattern));
            if (IsLive && carving != null) carving.Hurry();
            if (!IsLive) return false;
            Errand.Begin(this, LoadAndShatter(pattern.Clone(), impact.HasValue ? transform.InverseTransformPoint(impact.Value) : (Vector3?)null, then));
            return true;
        }

        /// <summary>Has a worker prepare the solid if it is out of date, and returns whether one is still at it.</summary>
        bool StartLoading()
        {
            if (NeedsReading)
            {
                loading = Workers.Run(Read());
                loadingWith = LoadSettings;
            }
            return loading != null && !loading.IsCompleted;
        }

        IEnumerable<Wait> LoadInTurn()
        {
            if (!FrameBudget.HasTime) yield return Wait.ForTurn;
            if (IsLive && solid == null) StartLoading();
        }

        IEnumerable<Wait> LoadAndShatter(FracturePattern pattern, Vector3? localImpact, Action<GameObject[]> then)
        {
            bool loaded = false;
            breaking = true;
            try
            {
                if (StartLoading()) yield return Wait.For(loading);
                Load();
                loaded = true;
            }
            finally
            {
                breaking = false;
                if (!loaded) Missed();
            }
            ShatterSolidDef def = LayOut(pattern, localImpact.HasValue ? transform.TransformPoint(localImpact.Value) : (Vector3?)null, out Vector3 stretch);
            CutSettings cut = GetSettings().Snapshot();
            Solid copy = solid.Clone();
            Task<Breakage> work = Workers.Run(() =>
            {
                using (copy) return Breakage.Shatter(copy, def, stretch, cut, null);
            });
            foreach (Wait wait in Break(work, then)) yield return wait;
        }

        /// <summary>If this is called off, the object stays whole, and what the worker has yet to finish is left to the finaliser.</summary>
        IEnumerable<Wait> Break(Task<Breakage> work, Action<GameObject[]> then, bool wait = true)
        {
            Breakage breakage = null;
            bool dressed = false;
            breaking = true;
            try
            {
                if (wait) yield return Wait.For(work);
                breakage = work.GetAwaiter().GetResult(); // Throws what the worker threw, for Unity's console.
                if (breakage != null) foreach (Wait each in DressAll(breakage)) yield return each;
                dressed = true;
            }
            finally
            {
                breaking = false;
                if (!dressed)
                {
                    Discard(breakage);
                    Missed();
                }
            }
            GameObject[] made = Finish(breakage);
            then?.Invoke(made);
        }

        /// <summary>Hands the waiting carves to a worker, a batch at a time, so that the mesh and its colliders are made once for each batch.</summary>
        IEnumerable<Wait> CarveAll()
        {
            Breakage unfinished = null;
            bool finished = false;
            try
            {
                while (!finished && !breaking && gameObject.activeInHierarchy)
                {
                    if (StartLoading()) yield return Wait.For(loading);
                    int count = carves.Count;
                    Task<Breakage> work = Workers.Run(PlanCarves(count));
                    Solid carved = solid;
                    yield return Wait.For(work);
                    unfinished = work.GetAwaiter().GetResult();
                    if (unfinished != null) foreach (Wait each in DressAll(unfinished)) yield return each;

                    Breakage done = unfinished;
                    unfinished = null;
                    if (solid != carved || group.IsStale)
                    {
                        // It was dented or a part moved meanwhile. That may happen in every frame, so the second try does not wait.
                        DiscardCarving(done);
                        done = PlanCarves(count)();
                    }
                    carves.RemoveRange(0, count);
                    finished = carves.Count == 0; // From here, a listener's carve starts an errand of its own.
                    if (done != null) Finish(done);
                }
            }
            finally
            {
                if (!finished)
                {
                    carves.Clear();
                    DiscardCarving(unfinished);
                }
            }
        }

        /// <summary>Returns the work of the first so many carves, on a copy of the solid, which any thread may do.</summary>
        Func<Breakage> PlanCarves(int count)
        {
            Load();
            Weigh();
            List<WaitingCarve> batch = carves.GetRange(0, count);
            var work = new Carving(solid.Clone(), GetSettings().Snapshot(), FittedColliders.PartsToUpdate(this));
            return () =>
            {
                foreach (WaitingCarve carve in batch)
                {
                    using (CarveTool tool = carve.MakeTool()) work.Apply(tool, carve.Def);
                }
                return work.Finish();
            };
        }

        void DiscardCarving(Breakage breakage)
        {
            Discard(breakage);
            if (this != null) FittedColliders.ForgetParts(this);
        }

        IEnumerable<Wait> DressAll(Breakage breakage)
        {
            JobHandle? cooking = breakage.Kept != null && !group.IsSkinned ? FittedColliders.StartCooking(this, breakage.Kept) : null;
            try
            {
                foreach (Fragment fragment in breakage.Fragments)
                {
                    if (!FrameBudget.HasTime) yield return Wait.ForTurn;
                    Dress(breakage, fragment, cook: true);
                }
                if (cooking.HasValue) yield return Wait.For(cooking.Value);
                else if (!FrameBudget.HasTime) yield return Wait.ForTurn;
            }
            finally
            {
                cooking?.Complete();
            }
            RefitRagdolls(breakage);
        }

        /// <summary>A ragdoll's bones start where the character's are now, which is later than the pose of the cut.</summary>
        void RefitRagdolls(Breakage breakage)
        {
            foreach (Fragment fragment in breakage.Fragments)
            {
                if (fragment.Capsules == null) continue;
                group.ReadPose();
                fragment.Solid.GetRagdoll(fragment.Capsules, group.Skeleton.Pose, group.MorphWeights, group.Skeleton.Parents, group.Skeleton.Joints);
            }
        }

        void Discard(Breakage breakage)
        {
            if (breakage == null) return;
            foreach (Fragment fragment in breakage.Fragments) Destroy(fragment.Object);
            if (this != null) OwnedMeshes.Release(gameObject, breakage.Kept?.Surface);
            breakage.Dispose();
        }
    }
}
