using System;
using System.Collections.Generic;
using System.Linq;

namespace Playalike
{
    /// <summary>A map and the entities on it, with the kinds and attributes that the game's recordings use.</summary>
    public sealed class World : NativeObject
    {
        public const uint NoEntity = uint.MaxValue;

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

        /// <summary>Adds an entity, or gives one that is there its new kind and pose. It keeps its attributes.</summary>
        public void Put(uint entity, Symbol kind, Point position, float facing = 0) =>
            Check(Native.playalike_world_put(Handle, entity, kind.Id, new Stance { Position = position, Facing = facing }));

        public void Remove(uint entity) => Check(Native.playalike_world_remove(Handle, entity));

        public void Set(uint entity, Symbol attribute, Value value) => Check(Native.playalike_world_set(Handle, entity, attribute.Id, value));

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
            return length;
        }

        /// <summary>Where an entity would be after walking so far along the shortest route.</summary>
        public Stance Step(uint entity, Point to, float distance)
        {
            Check(Native.playalike_world_step(Handle, entity, to, distance, out Stance pose));
            return pose;
        }
    }
}
