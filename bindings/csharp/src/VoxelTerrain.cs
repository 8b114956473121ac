using System;

namespace Sunder
{
    /// <summary>
    /// A smooth voxel world that can be dug, filled and broken apart. Voxel (i, j, k) fills the cube from
    /// origin + (i, j, k) * voxel size to the next. <see cref="TerrainMesher"/> draws it.
    /// </summary>
    public sealed partial class VoxelTerrain : NativeObject
    {
        Body body;

        /// <summary>Nothing but air.</summary>
        public VoxelTerrain(TerrainDef def = default(TerrainDef)) : base(Native.MakeTerrain(def))
        {
        }

        /// <summary>Starts as a snapshot.</summary>
        public VoxelTerrain(TerrainSnapshot start) : base(Native.MakeSnapshotTerrain(start))
        {
        }

        internal VoxelTerrain(IntPtr pointer) : base(pointer)
        {
        }

        internal override void Destroy() => Native.sunder_terrain_destroy(handle);

        protected override void Dispose(bool disposing)
        {
            if (disposing) body?.Dispose();
            base.Dispose(disposing);
        }

        /// <summary>The terrain as it is, lent until its next change. Clone it to keep it, or for another thread.</summary>
        public TerrainSnapshot Snapshot => Lend(0, Native.TerrainCurrentSnapshot(this), owner => new TerrainSnapshot(owner));

        /// <summary>To query, or to add to a scene. It follows each change at once, and goes with the terrain.</summary>
        public Body Body => body != null && !body.IsClosed ? body : body = new Body(Native.TerrainBody(this));

        /// <summary>Replaces the first entries, up to 256. This is not part of the history.</summary>
        public void SetPalette(ReadOnlySpan<PaletteEntry> palette) => Native.TerrainSetPalette(this, palette);

        /// <summary>Replaces the first materials, up to 256. This is not part of the history.</summary>
        public void SetMaterials(ReadOnlySpan<TerrainMaterial> materials) => Native.TerrainSetMaterials(this, materials);

        /// <summary>Gives palette entry i the material at i, and keeps its colour.</summary>
        public void MapMaterials(ReadOnlySpan<byte> materials) => Native.TerrainMapMaterials(this, materials);

        /// <summary>Builds no mesh. A brush that misses changes nothing.</summary>
        public EditReport Edit(TerrainEdit edit) => Native.EditTerrain(this, edit);

        /// <summary>Lifts out each part that is not ground. It is undone together with the edit before.</summary>
        /// <param name="anchors">A part with a voxel's centre in one of these boxes is ground.</param>
        public void Detach(DetachDef def, DebrisList debris, ReadOnlySpan<Box3> anchors = default) =>
            Native.TerrainDetach(this, def, anchors, debris);

        /// <summary>Digs exactly as <see cref="Edit"/> would, and gives what was removed: one piece, or none.</summary>
        public void Tear(TerrainEdit dig, DebrisList debris, int hullTriangles = 255) =>
            Native.TerrainTear(this, dig, hullTriangles, debris);

        /// <summary>Returns whether there was a step to undo.</summary>
        public bool Undo() => Native.TerrainUndo(this);

        public bool Redo() => Native.TerrainRedo(this);

        /// <summary>Goes back to the voxels of a snapshot. This can be undone.</summary>
        public void Restore(TerrainSnapshot snapshot) => Native.TerrainRestore(this, snapshot);

        /// <summary>Goes back to the starting world. This can be undone.</summary>
        public void Reset() => Native.TerrainReset(this);

        /// <summary>The bytes of a .sunder file.</summary>
        public byte[] Save(SaveKind kind = SaveKind.Whole) => Native.TerrainSave(this, kind).ToArray();

        /// <summary>Takes the voxels of a save of either kind. A difference needs the same starting world.</summary>
        public void Load(ReadOnlySpan<byte> bytes) => Native.TerrainLoad(this, bytes);
    }

    /// <summary>A terrain as it was at one moment. Any thread may read it, and a clone may outlive the terrain.</summary>
    public sealed class TerrainSnapshot : NativeObject
    {
        TerrainSnapshot(IntPtr pointer) : base(pointer)
        {
        }

        internal TerrainSnapshot(NativeObject owner) : base(owner)
        {
        }

        internal override void Destroy() => Native.sunder_terrain_snapshot_destroy(handle);

        /// <summary>Takes the same short time for any world.</summary>
        public TerrainSnapshot Clone() => new TerrainSnapshot(Native.TerrainSnapshotClone(this));

        /// <summary>Makes a clone show another moment, with no garbage.</summary>
        public void CopyFrom(TerrainSnapshot source) => Native.TerrainSnapshotAssign(this, source);

        public float VoxelSize => Native.TerrainSnapshotDescribe(this).VoxelSize;
        public Vec3 Origin => Native.TerrainSnapshotDescribe(this).Origin;
        public ReadOnlySpan<PaletteEntry> Palette => Native.TerrainSnapshotDescribe(this).Palette;
        public ReadOnlySpan<TerrainMaterial> Materials => Native.TerrainSnapshotDescribe(this).Materials;

        public Voxel GetVoxel(Vec3i index) => Native.TerrainSnapshotVoxel(this, index);

        /// <summary>Visits the whole world.</summary>
        public TerrainSize Measure() => Native.TerrainSnapshotMeasure(this);

        /// <summary>Of the voxels alone. After the first call it reads only the voxels near later edits.</summary>
        public ulong GetChecksum() => Native.TerrainSnapshotChecksum(this);

        /// <summary>The whole surface as one new closed mesh.</summary>
        public TriangleMesh ToMesh(TerrainLook look = default(TerrainLook), Executor executor = null) =>
            new TriangleMesh(Native.MeshTerrain(this, look, executor));
    }

    public partial struct TerrainEdit
    {
        /// <summary>The longest record of an edit, in bytes.</summary>
        public const int MaxRecordSize = 52;

        /// <summary>Writes the edit as a record for another machine, and returns its size. Records may be joined.</summary>
        public int Write(Span<byte> destination)
        {
            ReadOnlySpan<byte> record = Native.WriteEdit(this);
            record.CopyTo(destination);
            return record.Length;
        }

        /// <summary>Reads as many records as fit into <paramref name="edits"/>, and returns how many there are in all.</summary>
        public static int Read(ReadOnlySpan<byte> records, Span<TerrainEdit> edits)
        {
            for (int i = 0; i < edits.Length; i++) edits[i].Prepare();
            return Native.ReadEdits(records, edits);
        }
    }

    /// <summary>One place in a <see cref="DebrisList"/>. Everything is in the space of the terrain that it came off.</summary>
    public struct Debris
    {
        readonly DebrisList list;
        readonly int index;

        internal Debris(DebrisList list, int index)
        {
            this.list = list;
            this.index = index;
        }

        DebrisView View => Native.DebrisListGet(list, index);

        /// <summary>Closed and manifold, with normals, colours and a submesh for each material.</summary>
        public TriangleMesh Mesh => list.LendMesh(2 * index, View.mesh);

        /// <summary>Convex.</summary>
        public TriangleMesh Collider => list.LendMesh(2 * index + 1, View.collider);

        public MassProperties Mass => View.Mass;

        /// <summary>Moves out its own voxels, for you to keep and dig again.</summary>
        public VoxelTerrain TakeTerrain() => new VoxelTerrain(Native.DebrisListTake(list, index));
    }

    /// <summary>Pieces that came off a terrain.</summary>
    public sealed class DebrisList : OutputList<Debris>
    {
        public DebrisList() : base(Native.MakeDebrisList())
        {
        }

        internal override void Destroy() => Native.sunder_debris_list_destroy(handle);

        public override int Count => Native.DebrisListCount(this);

        public override Debris this[int index]
        {
            get
            {
                Native.DebrisListGet(this, index); // Checks the index.
                return new Debris(this, index);
            }
        }
    }
}
