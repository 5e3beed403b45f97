using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
#if UNITY_5_3_OR_NEWER
using AOT;
#endif

namespace Playalike
{
    /// <summary>A way from one place on a mesh to another that is not walked, such as a jump or a ladder.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Link
    {
        readonly Point from, to;
        readonly uint oneWay;

        public Link(Point from, Point to, bool oneWay = false) { this.from = from; this.to = to; this.oneWay = oneWay ? 1u : 0u; }
    }

    /// <summary>A line across a floor, which blocks the way while the attribute "open" of its entity is false.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Door
    {
        readonly Point from, to;
        readonly uint entity;

        public Door(uint entity, Point from, Point to) { this.from = from; this.to = to; this.entity = entity; }
    }

    /// <summary>Gives the length of the shortest route and where it first bends or ends, or a negative number if there is none.</summary>
    public delegate float Router(Point from, Point to, out Point next);

    /// <summary>A map and the entities on it, with the kinds and attributes that the game's recordings use.</summary>
    public sealed class World : NativeObject
    {
        public const uint NoEntity = uint.MaxValue;

        static readonly Native.RouterCallback RouterCallback = OnRoute;

        Router router;
        GCHandle self;

        ~World() { if (self.IsAllocated) self.Free(); }

        /// <param name="map">The map's name.</param>
        /// <param name="reach">How near a player must be to act.</param>
        public World(string map, float reach) { Check(Native.playalike_world_new(Native.Utf8(map), reach, out Handle)); }

        /// <summary>Gives the ground solid polygons.</summary>
        public void SetWalls(IEnumerable<Point[]> polygons)
        {
            Point[][] all = polygons.ToArray();
            int[] sizes = all.Select(corners => corners.Length).ToArray();
            Check(Native.playalike_world_set_walls(Handle, all.SelectMany(corners => corners).ToArray(), sizes, (IntPtr)all.Length));
        }

        /// <summary>Makes the ground a grid, with '.' for floor and '#' for anything else.</summary>
        public void SetGrid(params string[] rows) => Check(Native.playalike_world_set_grid(Handle, Native.Utf8(string.Join("\n", rows))));

        /// <summary>Makes the ground a navigation mesh, with three indices for each triangle, as NavMesh.CalculateTriangulation gives them.</summary>
        public void SetMesh(Point[] vertices, int[] indices, Link[] links = null, Door[] doors = null)
        {
            links = links ?? new Link[0];
            doors = doors ?? new Door[0];
            using (var pins = new Pins())
            {
                var mesh = new Native.Mesh {
                    Vertices = pins.Of(vertices), VertexCount = (IntPtr)vertices.Length, Indices = pins.Of(indices), IndexCount = (IntPtr)indices.Length,
                    Links = pins.Of(links), LinkCount = (IntPtr)links.Length, Doors = pins.Of(doors), DoorCount = (IntPtr)doors.Length,
                };
                Check(Native.playalike_world_set_mesh(Handle, ref mesh));
            }
        }

        /// <summary>Lets the game's own pathfinding answer in place of the terrain's. If it throws, so does the call that asked.</summary>
        public void SetRouter(Router router)
        {
            this.router = router ?? throw new ArgumentNullException(nameof(router));
            if (!self.IsAllocated) self = GCHandle.Alloc(this, GCHandleType.Weak);
            Check(Native.playalike_world_set_router(Handle, Marshal.GetFunctionPointerForDelegate(RouterCallback), GCHandle.ToIntPtr(self)));
        }

        [MonoPInvokeCallback(typeof(Native.RouterCallback))]
        static float OnRoute(ref Point from, ref Point to, ref Point next, IntPtr user)
        {
            try { return ((World)GCHandle.FromIntPtr(user).Target).router(from, to, out next); }
            catch (Exception exception) { Leaf.Keep(exception); }
            return -1;
        }

        /// <summary>Adds an entity, or gives one that is there its new kind and pose. It keeps its attributes.</summary>
        public void Put(uint entity, Symbol kind, Point position, float facing = 0) =>
            Check(Native.playalike_world_put(Handle, entity, kind.Id, new Stance { Position = position, Facing = facing }));

        public void Remove(uint entity) => Check(Native.playalike_world_remove(Handle, entity));

        public void Set(uint entity, Symbol attribute, Value value) => Check(Native.playalike_world_set(Handle, entity, attribute.Id, value));

        /// <summary>Moves the first so many entities, in one call.</summary>
        public void MoveAll(uint[] entities, Stance[] poses, int count)
        {
            if (Any(count, entities, poses)) Check(Native.playalike_world_move_all(Handle, ref entities[0], ref poses[0], (IntPtr)count));
        }

        /// <summary>Sets one attribute of the first so many entities, in one call.</summary>
        public void SetAll(Symbol attribute, uint[] entities, Value[] values, int count)
        {
            if (Any(count, entities, values)) Check(Native.playalike_world_set_all(Handle, attribute.Id, ref entities[0], ref values[0], (IntPtr)count));
        }

        static bool Any(int count, Array entities, Array others)
        {
            if (count < 0 || count > entities.Length || count > others.Length) throw new ArgumentOutOfRangeException(nameof(count));
            return count > 0;
        }

        public Value Get(uint entity, Symbol attribute)
        {
            Check(Native.playalike_world_get(Handle, entity, attribute.Id, out Value value));
            return value;
        }

        /// <summary>Lists the entities of a kind by id, as many as fit, and returns how many those are.</summary>
        public int List(Symbol kind, uint[] entities)
        {
            Check(Native.playalike_world_list(Handle, kind.Id, entities, (IntPtr)entities.Length, out IntPtr count));
            return Math.Min((int)count, entities.Length);
        }

        /// <summary>The length of the shortest route, which is infinite if there is none.</summary>
        public float Path(uint from, uint to)
        {
            Check(Native.playalike_world_path(Handle, from, to, out float length));
            Leaf.RethrowAny();
            return length;
        }

        /// <summary>Where an entity would be after walking so far along the shortest route.</summary>
        public Stance Step(uint entity, Point to, float distance)
        {
            Check(Native.playalike_world_step(Handle, entity, to, distance, out Stance pose));
            Leaf.RethrowAny();
            return pose;
        }
    }
}
