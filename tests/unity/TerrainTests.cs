using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using StandIn;
using Sunder.Unity;
using Sunder.Unity.Editor;
using UnityEngine;
using static Sunder.Tests.Expect;
using static Sunder.Tests.Scene;

namespace Sunder.Tests
{
    static class TerrainTests
    {
        /// <summary>Ground 4 high, from x = 0 to -64 in the object's space, with a pillar of entry 2 at (-8, 8) up to 20.</summary>
        internal static DiggableTerrain Slab(params TerrainSubstance[] substances)
        {
            var entries = new byte[64 * 20 * 16];
            for (int i = 0; i < entries.Length; i++)
                entries[i] = (byte)(i / 64 % 20 < 4 ? 1 : Math.Abs(i % 64 - 7.5) < 2 && Math.Abs(i / (64 * 20) - 7.5) < 2 ? 2 : 0);
            DiggableTerrain terrain = new GameObject("Terrain").AddComponent<DiggableTerrain>();
            terrain.material = NewMaterial();
            terrain.substances = substances;
            terrain.Use(VoxelTerrain.FromArray(new VoxelArray { Size = new Vec3i(64, 20, 16) }, entries));
            return terrain;
        }

        static double ShownVolume(DiggableTerrain terrain) => Shown(terrain).Sum(chunk => Volume(chunk));

        static double TrueVolume(DiggableTerrain terrain) => terrain.Voxels.Snapshot.ToMesh().GetMass().Volume;

        static IEnumerable<Vector3> ColliderPoints(DiggableTerrain terrain) =>
            terrain.GetComponentsInChildren<MeshCollider>().SelectMany(collider => collider.sharedMesh.vertices);

        static GameObject Import(byte[] bytes)
        {
            string path = Path.GetTempFileName();
            File.WriteAllBytes(path, bytes);
            GameObject imported = Player.Import(new VoxImporter { voxelSize = 1 }, path);
            File.Delete(path);
            return imported;
        }

        static byte[] Vox(Func<int, int, int, bool> isSolid)
        {
            int[] voxels = Enumerable.Range(0, 16 * 16 * 16).Where(i => isSolid(i % 16, i / 16 % 16, i / 256))
                .Select(i => i % 16 | i / 16 % 16 << 8 | i / 256 << 16 | 1 << 24).ToArray();
            Func<string, int> tag = text => BitConverter.ToInt32(System.Text.Encoding.ASCII.GetBytes(text), 0);
            int[] head = { tag("VOX "), 150, tag("MAIN"), 0, 40 + 4 * voxels.Length, tag("SIZE"), 12, 0, 16, 16, 16, tag("XYZI"), 4 + 4 * voxels.Length, 0, voxels.Length };
            return head.Concat(voxels).SelectMany(BitConverter.GetBytes).ToArray();
        }

        public static void AVoxFileIsNotMirrored()
        {
            // MagicaVoxel shows its front, at low y, with x to the right. So this tower is at the front right of its base.
            GameObject imported = Import(Vox((x, y, z) => z < 4 || (x >= 12 && y < 4)));
            DiggableTerrain terrain = imported.GetComponent<DiggableTerrain>();
            double previewed = Volume(terrain.preview);
            Vector3 previewedTop = WorldVertices(terrain.preview).OrderBy(p => p.y).Last();
            Player.Run();
            That(!terrain.preview.activeSelf && terrain.material != null, "chunks in the package's material");
            Near(ShownVolume(terrain), previewed, 0.1);

            // A camera in Unity that faces the front looks along -z.
            Vector3 right = Quaternion.LookRotation(-Vector3.forward) * Vector3.right;
            Vector3[] points = Shown(terrain).SelectMany(WorldVertices).ToArray();
            Vector3 middle = (points.Aggregate(Vector3.Min) + points.Aggregate(Vector3.Max)) / 2;
            foreach (Vector3 top in new[] { previewedTop, points.OrderBy(p => p.y).Last() })
                That(Vector3.Dot(top - middle, right) > 3 && (top - middle).z > 3, "the tower at the front right");
            Vector3 tower = middle + 6 * (right + Vector3.forward);
            Near(Drop(tower.x, tower.z).Point.y, previewedTop.y, 0.3);
        }

        public static void ADamagedVoxFileIsReported()
        {
            Equal(Import(Vox((x, y, z) => true).Take(99).ToArray()), null);
            That(Player.Log.Single().Contains(".tmp: "), "the file's name and the cause");
        }

        public static void TheChunksFollowEveryChange()
        {
            Refuses("no terrain", () => new GameObject("Empty").AddComponent<DiggableTerrain>().Dig(Vector3.zero, 1));
            DiggableTerrain terrain = Slab();
            terrain.transform.SetPositionAndRotation(Vector3.up, Quaternion.AngleAxis(180, Vector3.up));
            terrain.transform.localScale = Vector3.one * 0.5f;
            terrain.budget = 1;
            Player.Run();
            double whole = ShownVolume(terrain);
            Near(whole, TrueVolume(terrain) / 8, 0.1);
            SurfaceAnchor flag = new GameObject("Flag").AddComponent<SurfaceAnchor>();
            flag.transform.position = Drop(10, -4).Point;
            flag.AttachTo(Drop(10, -4));
            Near(flag.transform.rotation * Vector3.one, Vector3.one);

            float removed = 0;
            terrain.onEdited.AddListener((edit, report) => removed += report.Removed);
            terrain.Dig(new Vector3(16, 3, -4), 1);
            Near(Drop(16, -4).Point.y, 2, 0.15);
            terrain.Fill(new Vector3(16, 40, -4), 1);
            Player.Run(20);
            Near(removed, 2 * Math.PI * 8 / 3, 3);
            Near(ShownVolume(terrain), TrueVolume(terrain) / 8, 0.1);

            int chunks = Shown(terrain).Count();
            terrain.gameObject.SetActive(false);
            terrain.gameObject.SetActive(true);
            terrain.Voxels.Undo();
            terrain.Flush();
            That(Shown(terrain).Count() < chunks, "the filled chunks gone");
            Player.ReloadScripts();
            Player.Run();
            Near(Drop(16, -4).Point.y, 2, 0.15);
            Near(ShownVolume(terrain), TrueVolume(terrain) / 8, 0.1);
        }

        public static void SubstancesHaveTheirHardnessAndMaterial()
        {
            var gold = new TerrainSubstance { firstEntry = 2, lastEntry = 2, hardness = 5, material = NewMaterial() };
            DiggableTerrain terrain = Slab(gold);
            Equal(terrain.Dig(new Vector3(-8, 20, 8), 3).Removed, 0f);
            That(terrain.Dig(new Vector3(-8, 20, 8), 3, strength: 5).GetRemovedByMaterial(1) > 0 && Drop(-8, 8).Material == 1, "gold");
            Player.Run();
            Near(ShownVolume(terrain), TrueVolume(terrain), 0.5);
            foreach (GameObject chunk in Shown(terrain))
            {
                Equal(chunk.GetComponent<Renderer>().sharedMaterials[1], gold.material);
                Vector3[] points = WorldVertices(chunk);
                That(MeshOf(chunk).GetIndices(0).All(i => points[i].y < 5) && MeshOf(chunk).GetIndices(1).All(i => points[i].y > 3), "gold above soil");
            }
        }

        public static void CollidersFollowTheirTargetsOffTheMainThread()
        {
            DiggableTerrain terrain = Slab();
            Transform ball = new GameObject("Ball").transform;
            ball.position = new Vector3(-58, 5, 8);
            terrain.colliderTargets.Add(ball);
            Player.Run();
            That(ColliderPoints(terrain).Any() && ColliderPoints(terrain).All(p => p.x < -30), "colliders from the start, and only near the ball");

            ball.position = new Vector3(-24, 5, 8);
            Func<bool> hasPit = () => ColliderPoints(terrain).Any(p => (p - new Vector3(-24, 1.5f, 8)).magnitude < 0.9f);
            Player.Run();
            terrain.Dig(new Vector3(-24, 4, 8), 2.5f); // While the chunk's first bake is under way.
            Player.Run();
            That(!hasPit(), "no wait for the bake");
            Player.Run(5);
            That(hasPit() && ColliderPoints(terrain).All(p => p.x > -50), "the pit, and no collider left behind");

            terrain.Dig(new Vector3(-22, 4, 8), 2);
            Player.Run();
            terrain.Dig(new Vector3(-24, 4, 8), 22); // The chunk goes during its bake.
            Player.Run();
            ball.position = new Vector3(-58, 5, 8);
            Player.Run(); // Play mode ends during this bake.
            Equal(Player.MeshesCookedOnTheMainThread, 0);
        }

        public static void DebrisFallsFromWhereItWas()
        {
            DiggableTerrain terrain = Slab();
            terrain.gameObject.AddComponent<Rigidbody>().linearVelocity = Vector3.forward;
            terrain.debris.density = 2;
            terrain.colliderDistance = 8;
            var loose = new List<GameObject>();
            terrain.onDebris.AddListener(loose.Add);
            terrain.Dig(new Vector3(-8, 10, 8), 4);
            Rigidbody top = loose.Single().GetComponent<Rigidbody>();
            Near(top.mass, 2 * Volume(loose[0]), 0.05);
            Near(top.worldCenterOfMass, new Vector3(-8, 16.8f, 8), 0.5);
            Near(top.linearVelocity, Vector3.forward);
            Near(loose[0].GetComponent<MeshCollider>().sharedMesh.bounds.center, MeshOf(loose[0]).bounds.center, 0.1);
            That(Shown(terrain).SelectMany(WorldVertices).All(p => p.y < 9) && ColliderPoints(terrain).Any(), "it gone from the terrain, which can catch it");

            Equal(terrain.Tear(new Vector3(-40, 4, 8), 3, strength: 0.5f).Length, 0);
            GameObject clod = terrain.Tear(new Vector3(-40, 4, 8), 3).Single();
            Near(Volume(clod), 2 * Math.PI * 27 / 3, 12);
            Equal(clod.AddComponent<SliceableMesh>().Slice(new Vector3(-40, 0, 0), Vector3.right).Length, 2);
        }
    }
}
