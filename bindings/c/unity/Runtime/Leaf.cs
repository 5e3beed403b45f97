using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
#if UNITY_5_3_OR_NEWER
using AOT;
#endif

namespace Playalike
{
    public enum Status : uint { Failure, Success, Running }

    /// <summary>
    /// A leaf of the game's own. One object serves every agent, and a tick may be taken back. So it remembers only in
    /// its Turn, and changes the game only by Turn.Act and Turn.MoveTo. An exception fails the leaf, and Tick throws it.
    /// </summary>
    public abstract class Leaf
    {
        // IL2CPP can call back only static methods with this attribute, and nothing may collect their delegates.
        static readonly Native.TickCallback TickCallback = OnTick;
        static readonly Native.HaltCallback HaltCallback = OnHalt;

        [ThreadStatic] static ExceptionDispatchInfo thrown;

        GCHandle self;

        protected Leaf() { self = GCHandle.Alloc(this, GCHandleType.Weak); }

        ~Leaf() { if (self.IsAllocated) self.Free(); }

        /// <summary>As trees write it. By default, the class's.</summary>
        public virtual string Name => GetType().Name;

        /// <summary>How many numbers Turn.Remember can keep, at most 32.</summary>
        public virtual int Slots => 0;

        /// <summary>The ports that it reads, separated by spaces. A stand-in in the tree tells this and the next three.</summary>
        public virtual string Inputs => null;
        public virtual string Outputs => null;
        public virtual string Verbs => null;
        public virtual bool Moves => false;

        public abstract Status Tick(Turn turn);

        /// <summary>Called when the tree abandons the leaf while it is running.</summary>
        public virtual void Halt(Turn turn) { }

        internal Native.Leaf Describe(Pins pins) => new Native.Leaf {
            Name = pins.Text(Name),
            Tick = Marshal.GetFunctionPointerForDelegate(TickCallback),
            Halt = Marshal.GetFunctionPointerForDelegate(HaltCallback),
            User = GCHandle.ToIntPtr(self),
            Inputs = pins.Text(Inputs),
            Outputs = pins.Text(Outputs),
            Verbs = pins.Text(Verbs),
            Moves = Moves ? 1u : 0u,
            StateBytes = checked((uint)Slots * sizeof(double)),
        };

        /// <summary>An exception must not unwind through native code, so it waits until that has returned.</summary>
        internal static void Keep(Exception exception) => thrown = thrown ?? ExceptionDispatchInfo.Capture(exception);

        internal static void RethrowAny()
        {
            ExceptionDispatchInfo first = thrown;
            thrown = null;
            first?.Throw();
        }

        [MonoPInvokeCallback(typeof(Native.TickCallback))]
        static Status OnTick(IntPtr turn, IntPtr user) => Run(turn, user, false);

        [MonoPInvokeCallback(typeof(Native.HaltCallback))]
        static void OnHalt(IntPtr turn, IntPtr user) => Run(turn, user, true);

        static Status Run(IntPtr turn, IntPtr user, bool halts)
        {
            try
            {
                var leaf = (Leaf)GCHandle.FromIntPtr(user).Target;
                using (var open = new Turn.Open(turn, leaf.Slots))
                {
                    if (!halts) return leaf.Tick(open.Turn);
                    leaf.Halt(open.Turn);
                }
            }
            catch (Exception exception)
            {
                Keep(exception);
            }
            return Status.Failure;
        }
    }

#if !UNITY_5_3_OR_NEWER
    /// <summary>Compilers that work ahead of time know it by its name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type callback) { }
    }
#endif
}
