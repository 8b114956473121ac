using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Sunder
{
    /// <summary>
    /// Indexed triangles. A triangle (a, b, c) faces along cross(b - a, c - a).
    /// Its spans lie in native memory, and last until the mesh or its owner is changed or disposed of.
    /// </summary>
    public sealed class TriangleMesh : NativeObject
    {
        /// <summary>An empty mesh, for other calls to fill. <see cref="MeshBuilder"/> makes one of your own data.</summary>
        public TriangleMesh() : base(Native.MakeEmptyMesh())
        {
        }

        internal TriangleMesh(IntPtr pointer) : base(pointer)
        {
        }

        internal TriangleMesh(NativeObject owner) : base(owner)
        {
        }

        internal override void Destroy() => Native.sunder_mesh_destroy(handle);

        /// <summary>These four are closed, have normals and UVs, and are centred on the origin around Y.</summary>
        public static TriangleMesh Box(Vec3 size, int divisions = 1) => new TriangleMesh(Native.MakeBoxMesh(size, divisions));

        public static TriangleMesh Sphere(float radius = 0.5f, int segments = 32, int rings = 16) =>
            new TriangleMesh(Native.MakeSphereMesh(radius, segments, rings));

        public static TriangleMesh Cylinder(float radius = 0.5f, float height = 1, int segments = 32, int rings = 1) =>
            new TriangleMesh(Native.MakeCylinderMesh(radius, height, segments, rings));

        public static TriangleMesh Torus(float radius = 1, float tubeRadius = 0.35f, int segments = 48, int rings = 24) =>
            new TriangleMesh(Native.MakeTorusMesh(radius, tubeRadius, segments, rings));

        public TriangleMesh Clone() => new TriangleMesh(Native.MeshClone(this));

        /// <summary>Becomes a copy of another mesh, such as a lent one, with no garbage.</summary>
        public void CopyFrom(TriangleMesh source) => Native.MeshAssign(this, source);

        public MeshInfo Info => Native.MeshDescribe(this);
        public int VertexCount => Info.VertexCount;
        public int TriangleCount => Info.TriangleCount;

        public ReadOnlySpan<Vec3> Positions => View<Vec3>(MeshAttribute.Position);
        public ReadOnlySpan<Vec3> Normals => View<Vec3>(MeshAttribute.Normal);
        public ReadOnlySpan<int> Indices => Native.MeshIndices(this);

        /// <summary>With none, every triangle has material 0.</summary>
        public ReadOnlySpan<Submesh> Submeshes => Native.MeshSubmeshes(this);

        /// <summary>Any attribute, as values of any plain type, such as an engine's vector. Empty if it is absent.</summary>
        public ReadOnlySpan<T> View<T>(MeshAttribute attribute, int set = 0) where T : struct
        {
            AttributeView view = Native.MeshView(this, attribute, set);
            if (view.VertexSize % Marshal.SizeOf<T>() != 0)
                throw new ArgumentException($"{attribute} has {view.VertexSize} bytes a vertex, which {typeof(T).Name} does not divide.");
            return MemoryMarshal.Cast<byte, T>(view.Bytes);
        }

        /// <summary>Copies an attribute of some vertices into an interleaved buffer, from the buffer's start on.</summary>
        /// <param name="stride">Bytes from one vertex to the next, or 0 for no gaps.</param>
        public void Read(MeshAttribute attribute, int set, IndexRange vertices, Span<byte> buffer, int stride = 0) =>
            Native.MeshRead(this, attribute, set, vertices.First, vertices.Count, stride, buffer);

        /// <summary>Copies the indices of a mesh of at most 65,536 vertices.</summary>
        public void ReadIndices(Span<ushort> indices) => Native.MeshReadIndices16(this, indices);

        /// <summary>The box around every position, unposed.</summary>
        public Box3 GetBounds() => Native.MeshBounds(this);

        /// <summary>The fewest matrices that a pose can have.</summary>
        public int CountBones() => Native.MeshBoneCount(this);

        /// <summary>Of the solid that a closed mesh bounds, at density one.</summary>
        public MassProperties GetMass() => Native.MeshMassProperties(this);

        /// <summary>Moves the vertices with their normals, tangents and morphs. A mirror also reverses the triangles.</summary>
        public void Transform(Affine transform) => Native.TransformMesh(this, transform);

        /// <summary>Replaces the normals. Triangles that meet at a sharper angle, in radians, keep a hard edge.</summary>
        public void ComputeNormals(float creaseAngle = 1) => Native.ComputeNormals(this, creaseAngle);

        /// <summary>A new mesh, frozen in a pose: each bone's matrix times its inverse bind matrix.</summary>
        public TriangleMesh Pose(ReadOnlySpan<Affine> bones, ReadOnlySpan<float> morphWeights = default) =>
            new TriangleMesh(Native.PoseMesh(this, bones, morphWeights));

        /// <summary>Fills <paramref name="hull"/> with a convex collider, or with nothing if the points are flat.</summary>
        public static void ConvexHull(ReadOnlySpan<Vec3> points, TriangleMesh hull, int maxTriangles = 255) =>
            Native.ConvexHull(points, maxTriangles, hull);

        /// <summary>Says what is wrong with the mesh, and where. None of it prevents a cut.</summary>
        public MeshDiagnosis Diagnose(List<Flaw> flaws = null)
        {
            MeshDiagnosis diagnosis = Native.DiagnoseMesh(this);
            Native.Fill(flaws, diagnosis.Flaws);
            return diagnosis;
        }

        /// <summary>Splits the triangles that a line in x and y crosses: the quick way to halve a sprite's mesh.</summary>
        public void Split(SplitMeshDef def, MeshSideList sides) => Native.SplitMesh(this, def, sides);
    }

    internal unsafe partial struct AttributeView
    {
        internal ReadOnlySpan<byte> Bytes => new ReadOnlySpan<byte>((void*)data, checked(VertexCount * VertexSize));
    }

    /// <summary>One of the meshes that a line made of a flat mesh.</summary>
    public struct MeshSide
    {
        public TriangleMesh Mesh { get; internal set; }
        public LineSide Side { get; internal set; }
    }

    /// <summary>The output of <see cref="TriangleMesh.Split"/>.</summary>
    public sealed class MeshSideList : OutputList<MeshSide>
    {
        public MeshSideList() : base(Native.MakeMeshSideList())
        {
        }

        internal override void Destroy() => Native.sunder_mesh_side_list_destroy(handle);

        public override int Count => Native.MeshSideListCount(this);

        public override MeshSide this[int index]
        {
            get
            {
                MeshSideView view = Native.MeshSideListGet(this, index);
                return new MeshSide { Mesh = LendMesh(index, view.mesh), Side = view.Side };
            }
        }
    }
}
