using System;
using System.Collections.Generic;

namespace Playalike
{
    /// <summary>One player's worth of state.</summary>
    public sealed class Agent : NativeObject
    {
        [ThreadStatic] static ulong[] spareHandles;

        internal readonly Leaf[] leaves;

        internal Agent(Leaf[] leaves) { this.leaves = leaves; }

        /// <summary>Decides what to do, given the seconds since the last tick and how the last intent went.</summary>
        public Intent Tick(World world, double elapsed, Outcome outcome)
        {
            var intent = default(Intent);
            Tick(world, elapsed, ref Handle, ref outcome, ref intent, 1);
            GC.KeepAlive(leaves);
            GC.KeepAlive(this);
            return intent;
        }

        /// <summary>Ticks many in one call. Each hears the outcome at its index, and its intent is put there.</summary>
        public static void TickAll(World world, double elapsed, IReadOnlyList<Agent> agents, Outcome[] outcomes, Intent[] intents)
        {
            int count = agents.Count;
            if (outcomes.Length < count || intents.Length < count) throw new ArgumentException("each agent needs an outcome and an intent");
            if (count == 0) return;
            // Taken rather than borrowed, so that a leaf may tick other agents.
            ulong[] handles = spareHandles?.Length >= count ? spareHandles : new ulong[2 * count];
            spareHandles = null;
            for (int index = 0; index < count; index++) handles[index] = agents[index].Handle;
            Tick(world, elapsed, ref handles[0], ref outcomes[0], ref intents[0], count);
            spareHandles = handles;
            GC.KeepAlive(agents);
        }

        static void Tick(World world, double elapsed, ref ulong agents, ref Outcome outcomes, ref Intent intents, int count)
        {
            World outer = Turn.Ticked;
            Turn.Ticked = world;
            Result result = Native.playalike_tick(world.Handle, elapsed, ref agents, ref outcomes, ref intents, (IntPtr)count);
            Turn.Ticked = outer;
            Leaf.RethrowAny();
            world.Check(result);
        }

        /// <summary>The spot at which the order of its latest intent is aimed, if it has one.</summary>
        public Point? IntentPoint
        {
            get
            {
                Check(Native.playalike_intent_point(Handle, out Value value));
                return value.Kind == ValueKind.Point ? value.Point : (Point?)null;
            }
        }

        /// <summary>One of that order's args, such as which spell to cast, or nothing.</summary>
        public Value IntentArg(Symbol name)
        {
            Check(Native.playalike_intent_arg(Handle, name.Id, out Value value));
            return value;
        }

        /// <summary>Its whole state, for a saved game. Save the outcome that it is to hear next as well.</summary>
        public byte[] Save()
        {
            Check(Native.playalike_agent_save(Handle, null, IntPtr.Zero, out IntPtr size));
            var bytes = new byte[(int)size];
            Check(Native.playalike_agent_save(Handle, bytes, size, out size));
            return bytes;
        }

        /// <summary>For contexts: how its networks are working a key or an axis, or else a decision or a named value.</summary>
        public Value Get(Symbol name)
        {
            Check(Native.playalike_agent_get(Handle, name.Id, out Value value));
            return value;
        }

        /// <summary>For contexts: tells it what the game pressed for it on this tick.</summary>
        public void Pressed(Symbol control, Value value) => Check(Native.playalike_agent_pressed(Handle, control.Id, value));
    }
}
