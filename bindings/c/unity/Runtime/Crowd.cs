using System;
using System.Collections.Generic;

namespace Playalike
{
    /// <summary>Many agents that take turns to decide, each at its model's own rate.</summary>
    public sealed class Crowd : NativeObject
    {
        /// <summary>Keeps alive the leaves that its agents call.</summary>
        readonly HashSet<Leaf[]> leaves = new HashSet<Leaf[]>();

        uint[] entities = new uint[16];
        Intent[] intents = new Intent[16];

        /// <param name="threads">How many it ticks on, the caller's among them. With the game's leaves or router it keeps to the caller's.</param>
        public Crowd(uint threads = 1) { Check(Native.playalike_crowd_new(threads, out Handle)); }

        /// <summary>How many agents decided on the last tick. The others go on as they last asked.</summary>
        public int Decided { get; private set; }

        /// <summary>The entity of one of those.</summary>
        public uint EntityAt(int index) => entities[Checked(index)];

        /// <summary>What it now wants.</summary>
        public Intent IntentAt(int index) => intents[Checked(index)];

        /// <summary>Takes over an agent, in place of any that plays its entity. The agent still serves to save it, and to ask about it.</summary>
        public void Add(Agent agent)
        {
            Check(Native.playalike_crowd_add(Handle, agent.Handle));
            leaves.Add(agent.leaves);
            GC.KeepAlive(agent);
        }

        /// <summary>With false, every agent decides on every tick, as suits a game of turns.</summary>
        public void SetSpreadsDecisions(bool spreads) => Check(Native.playalike_crowd_set_spreads_decisions(Handle, spreads ? 1u : 0u));

        /// <summary>Takes out the agent that plays an entity, which is then alone again.</summary>
        public void Remove(uint entity) => Check(Native.playalike_crowd_remove(Handle, entity));

        /// <summary>Lets so many seconds pass, and has those decide whose turn has come.</summary>
        public void Tick(World world, double elapsed)
        {
            Check(Native.playalike_crowd_size(Handle, out IntPtr size));
            if ((int)size > entities.Length)
            {
                entities = new uint[2 * (int)size];
                intents = new Intent[entities.Length];
            }
            World outer = Turn.Ticked;
            Turn.Ticked = world;
            Result result = Native.playalike_crowd_tick(Handle, world.Handle, elapsed, ref entities[0], ref intents[0], (IntPtr)entities.Length, out IntPtr count);
            Turn.Ticked = outer;
            Decided = (int)count;
            Leaf.RethrowAny();
            Check(result);
            GC.KeepAlive(world);
        }

        /// <summary>Tells an entity's agent how its intent is going. A new order or a move that is not reported on counts as done.</summary>
        public void Report(uint entity, Outcome outcome) => Check(Native.playalike_crowd_report(Handle, ref entity, ref outcome, (IntPtr)1));

        /// <summary>What an entity's agent is to hear next. Save it beside the agent, and report it after loading.</summary>
        public Outcome OutcomeOf(uint entity)
        {
            Check(Native.playalike_crowd_outcome(Handle, entity, out Outcome outcome));
            return outcome;
        }

        int Checked(int index) => index >= 0 && index < Decided ? index : throw new ArgumentOutOfRangeException(nameof(index));
    }
}
