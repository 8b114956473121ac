using System;

namespace Sunder
{
    /// <summary>
    /// A mesh made ready for slicing and shattering. No operation changes it, so many threads may cut the same one.
    /// Everything is in the space of its mesh, after any pose.
    ///
    /// A pose is <c>bones</c>, each bone's matrix times its inverse bind matrix, and <c>morphWeights</c>. With
    /// neither, the mesh is cut as it is stored. <c>boneParents</c>, with -1 for a root, is needed only for
    /// <see cref="SolidPieces.SeveredJoints"/>.
    /// </summary>
    public sealed class Solid : NativeObject
    {
        public Solid(TriangleMesh mesh, SolidDef def = default(SolidDef)) : base(Native.MakeSolid(mesh, def))
        {
        }

        internal Solid(IntPtr pointer) : base(pointer)
        {
        }

        internal Solid(NativeObject owner) : base(owner)
        {
        }

        internal override void Destroy() => Native.sunder_solid_destroy(handle);

        public Solid Clone() => new Solid(Native.SolidClone(this));

        public TriangleMesh Mesh => LendMesh(0, Native.SolidMesh(this));

        /// <summary>For each triangle, the one that it is a part of in the first solid, or -1 on a cap.</summary>
        public ReadOnlySpan<int> SourceTriangles => Native.SolidSourceTriangles(this);

        /// <summary>Returns false for a miss, whose one piece is the solid as it was.</summary>
        /// <param name="sweep">Two or more places of a blade, which bound the plane to the area that it swept.</param>
        public bool Slice(SliceDef def, SolidPieces pieces, SolidPieceDef pieceDef = default(SolidPieceDef),
            ReadOnlySpan<Affine> bones = default, ReadOnlySpan<float> morphWeights = default,
            ReadOnlySpan<int> boneParents = default, ReadOnlySpan<Blade> sweep = default)
        {
            Native.SliceSolid(this, def, sweep, pieceDef, boneParents, bones, morphWeights, pieces);
            return pieces.WasCut;
        }

        /// <summary>Breaks the solid into Voronoi cells.</summary>
        /// <param name="sites">Your own sites, in place of those that the definition draws.</param>
        public void Shatter(ShatterSolidDef def, SolidPieces pieces, SolidPieceDef pieceDef = default(SolidPieceDef),
            ReadOnlySpan<Affine> bones = default, ReadOnlySpan<float> morphWeights = default,
            ReadOnlySpan<int> boneParents = default, ReadOnlySpan<Vec3> sites = default, Executor executor = null) =>
            Native.ShatterSolid(this, def, sites, pieceDef, boneParents, bones, morphWeights, executor, pieces);

        /// <summary>Finds a point of this surface, such as an anchor's, among the pieces that were cut from it.</summary>
        public PiecePoint CarryPoint(int triangle, Vec3 barycentrics, SolidPieces pieces,
            ReadOnlySpan<Affine> bones = default, ReadOnlySpan<float> morphWeights = default) =>
            Native.CarryPoint(this, triangle, barycentrics, pieces, bones, morphWeights);
    }

    /// <summary>One place in a <see cref="SolidPieces"/>.</summary>
    public struct SolidPiece
    {
        readonly SolidPieces list;
        readonly int index;

        internal SolidPiece(SolidPieces list, int index)
        {
            this.list = list;
            this.index = index;
        }

        SolidPieceView View => Native.SolidPiecesGet(list, index);

        public TriangleMesh Mesh => list.LendMesh(3 * index, View.mesh);

        /// <summary>A convex hull, in the pose of the cut. Empty for a flat piece.</summary>
        public TriangleMesh Collider => list.LendMesh(3 * index + 1, View.collider);

        /// <summary>To cut it again, even into the same list.</summary>
        public Solid Solid => list.Lend(3 * index + 2, View.solid, owner => new Solid(owner));

        /// <summary>In the pose of the cut.</summary>
        public MassProperties Mass => View.Mass;

        public PlaneSide Side => View.Side;

        /// <summary>The bones that move more of its surface than of any other piece's.</summary>
        public ReadOnlySpan<int> Bones => View.Bones;

        /// <summary>Moves the solid and its mesh out, for you to keep. The mass and the collider stay.</summary>
        public Solid TakeSolid() => new Solid(Native.SolidPiecesTake(list, index));
    }

    /// <summary>What a slice, a swing or a shatter made.</summary>
    public sealed class SolidPieces : OutputList<SolidPiece>
    {
        public SolidPieces() : base(Native.MakeSolidPieces())
        {
        }

        internal override void Destroy() => Native.sunder_solid_pieces_destroy(handle);

        public override int Count => Native.SolidPiecesDescribe(this).Count;

        public override SolidPiece this[int index]
        {
            get
            {
                Native.SolidPiecesGet(this, index); // Checks the index.
                return new SolidPiece(this, index);
            }
        }

        /// <summary>False after a miss.</summary>
        public bool WasCut => Native.SolidPiecesDescribe(this).Cut;

        /// <summary>The faces over which the pieces of a shatter touch.</summary>
        public ReadOnlySpan<PieceContact> Contacts => Native.SolidPiecesDescribe(this).Contacts;

        /// <summary>The bones that now belong to another piece than their parents do.</summary>
        public ReadOnlySpan<int> SeveredJoints => Native.SolidPiecesDescribe(this).SeveredJoints;
    }

    /// <summary>Follows one blade through one solid from frame to frame, and cuts where it has passed.</summary>
    public sealed class Swing : NativeObject
    {
        public Swing() : base(Native.MakeSwing())
        {
        }

        internal override void Destroy() => Native.sunder_swing_destroy(handle);

        /// <summary>
        /// Moves the blade; the first call only places it. <paramref name="pieces"/> is empty until the sweep has
        /// cleared a section. The other arguments are those of <see cref="Solid.Slice"/>.
        /// </summary>
        public SwingStep Advance(Solid solid, SwingDef def, SolidPieces pieces, SolidPieceDef pieceDef = default(SolidPieceDef),
            ReadOnlySpan<Affine> bones = default, ReadOnlySpan<float> morphWeights = default,
            ReadOnlySpan<int> boneParents = default) =>
            Native.SwingAdvance(this, solid, def, pieceDef, boneParents, bones, morphWeights, pieces);

        /// <summary>Forgets where the blade was, as after a teleport.</summary>
        public void Reset() => Native.SwingReset(this);
    }
}
