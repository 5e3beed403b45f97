using System;
using System.Runtime.InteropServices;

namespace Playalike
{
    /// <summary>What a leaf may see and do during one call. Using it after that throws.</summary>
    public struct Turn
    {
        // The offsets of PlayalikeTurn's fields.
        const int ElapsedAt = 8, StateAt = 16;

        [ThreadStatic] internal static World Ticked;
        [ThreadStatic] static IntPtr current;
        [ThreadStatic] static int slots;

        readonly IntPtr native;

        Turn(IntPtr native) { this.native = native; }

        /// <summary>Marks a turn as the one that is under way, until it is disposed.</summary>
        internal struct Open : IDisposable
        {
            readonly IntPtr outer;
            readonly int outerSlots;

            public Open(IntPtr turn, int ownSlots)
            {
                outer = current;
                outerSlots = slots;
                current = turn;
                slots = ownSlots;
            }

            public Turn Turn => new Turn(current);

            public void Dispose()
            {
                current = outer;
                slots = outerSlots;
            }
        }

        IntPtr Live => native != IntPtr.Zero && native == current ? native : throw new InvalidOperationException("the turn is over");

        /// <summary>It can be read, and not changed.</summary>
        public World World => Ticked;

        /// <summary>The entity that the agent plays.</summary>
        public uint Actor => unchecked((uint)Marshal.ReadInt32(Live, StateAt + IntPtr.Size));

        /// <summary>Seconds since the agent's last tick.</summary>
        public double Elapsed => BitConverter.Int64BitsToDouble(Marshal.ReadInt64(Live, ElapsedAt));

        /// <summary>One of the leaf's Slots in this agent. They start at zero, and are saved with it.</summary>
        public double Recall(int slot) => BitConverter.Int64BitsToDouble(Marshal.ReadInt64(Slot(slot)));

        public void Remember(int slot, double number) => Marshal.WriteInt64(Slot(slot), BitConverter.DoubleToInt64Bits(number));

        IntPtr Slot(int slot)
        {
            IntPtr state = Marshal.ReadIntPtr(Live, StateAt);
            if (slot < 0 || slot >= slots) throw new ArgumentOutOfRangeException(nameof(slot), "the leaf's Slots tells how many it has");
            return state + slot * sizeof(double);
        }

        public Value Input(Symbol port)
        {
            Native.Check(Native.playalike_turn_input(Live, port.Id, out Value value));
            return value;
        }

        /// <summary>Writes a port, if the tree connects it to a variable.</summary>
        public void Output(Symbol port, Value value) => Native.Check(Native.playalike_turn_output(Live, port.Id, value));

        /// <summary>Does what the stock Act does. Call it on every tick until it stops running.</summary>
        public Status Act(Symbol verb, uint target = World.NoEntity)
        {
            Native.Check(Native.playalike_turn_act(Live, verb.Id, target, out Status status));
            return status;
        }

        /// <summary>Does what the stock MoveTo does, for an entity or a point. Call it in the same way.</summary>
        public Status MoveTo(Value target)
        {
            Native.Check(Native.playalike_turn_move_to(Live, target, out Status status));
            return status;
        }

        /// <summary>To an entity. Without this, its id would convert to a number.</summary>
        public Status MoveTo(uint entity) => MoveTo(Value.OfEntity(entity));
    }
}
