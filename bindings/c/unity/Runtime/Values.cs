using System.Runtime.InteropServices;

namespace Playalike
{
    /// <summary>A place. X and Y span the ground, and Z is up. An engine's Vector3 converts to and from it with its y as the
    /// height, and a Vector2 with both axes on the ground. For a 2D game in Unity, see Is2D.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Point
    {
        public float X, Y, Z;

        public Point(float x, float y, float z = 0) { X = x; Y = y; Z = z; }

#if UNITY_5_3_OR_NEWER
        /// <summary>Set it once in a 2D game, whose Vector3s have the ground in x and y. Their z is then ignored.</summary>
        public static bool Is2D;

        public static implicit operator Point(UnityEngine.Vector3 v) => Is2D ? new Point(v.x, v.y) : new Point(v.x, v.z, v.y);
        public static implicit operator UnityEngine.Vector3(Point p) => Is2D ? new UnityEngine.Vector3(p.X, p.Y, 0) : new UnityEngine.Vector3(p.X, p.Z, p.Y);
        public static implicit operator Point(UnityEngine.Vector2 v) => new Point(v.x, v.y);
        /// <summary>Not a conversion, which would make a sum with a Vector3 ambiguous.</summary>
        public UnityEngine.Vector2 OnGround => new UnityEngine.Vector2(X, Y);
#elif GODOT
        public static implicit operator Point(Godot.Vector3 v) => new Point(v.X, v.Z, v.Y);
        public static implicit operator Godot.Vector3(Point p) => new Godot.Vector3(p.X, p.Z, p.Y);
        public static implicit operator Point(Godot.Vector2 v) => new Point(v.X, v.Y);
        public Godot.Vector2 OnGround => new Godot.Vector2(X, Y);
#endif
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Stance
    {
        public Point Position;

        /// <summary>In degrees: 0 looks along X, and 90 along Y. In Unity it is 90 - eulerAngles.y, or eulerAngles.z in 2D.</summary>
        public float Facing;
    }

    public enum ValueKind : uint { Nothing, Flag, Number, Word, Entity, Point }

    /// <summary>What an attribute, a port or a control holds. Read as another kind, it gives that kind's nothing.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Value
    {
        ValueKind kind;
        uint id;
        double number;
        Point point;

        public ValueKind Kind => kind;
        public bool Flag => kind == ValueKind.Flag && id != 0;
        public double Number => number;
        public Symbol Word => new Symbol(kind == ValueKind.Word ? id : 0);
        public uint Entity => kind == ValueKind.Entity ? id : World.NoEntity;
        public Point Point => point;

        /// <summary>An id by itself would convert to a number.</summary>
        public static Value OfEntity(uint entity) => new Value { kind = ValueKind.Entity, id = entity };
        public static implicit operator Value(bool flag) => new Value { kind = ValueKind.Flag, id = flag ? 1u : 0u };
        public static implicit operator Value(double number) => new Value { kind = ValueKind.Number, number = number };
        public static implicit operator Value(Point point) => new Value { kind = ValueKind.Point, point = point };
#if UNITY_5_3_OR_NEWER
        public static implicit operator Value(UnityEngine.Vector3 v) => (Value)(Point)v;
        public static implicit operator Value(UnityEngine.Vector2 v) => (Value)(Point)v;
#elif GODOT
        public static implicit operator Value(Godot.Vector3 v) => (Value)(Point)v;
        public static implicit operator Value(Godot.Vector2 v) => (Value)(Point)v;
#endif
        public static implicit operator Value(string word) => (Value)(Symbol)word;
        public static implicit operator Value(Symbol word) =>
            new Value { kind = word.Id == 0 ? ValueKind.Nothing : ValueKind.Word, id = word.Id };
    }

    /// <summary>How the last intent went: its action if it had one, and otherwise its movement.</summary>
    public enum Outcome : uint { Done, UnderWay, Failed }

    /// <summary>Toward a point by the game's routes; Along a direction, whatever lies there; Aside, out of others' way.</summary>
    public enum Movement : uint { Stay, Toward, Along, Aside }

    /// <summary>What an agent asks of the game for one tick.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Intent
    {
        public readonly Movement Movement;
        public readonly Point Point;

        /// <summary>What stands at Point, or World.NoEntity.</summary>
        public readonly uint Goal;

        /// <summary>In degrees, as a Stance's facing is.</summary>
        public readonly float Direction;

        public readonly Symbol Verb;

        /// <summary>Of the order, or World.NoEntity.</summary>
        public readonly uint Target;

        readonly uint keepsActing, fumbles;

        /// <summary>One of the game's own routines that a context wants run, if its Id is not zero.</summary>
        public readonly Symbol Routine;

        /// <summary>Whether Verb is to be started now, in place of any other action. The agent's IntentPoint and IntentArg give its particulars.</summary>
        public bool HasOrder => Verb.Id != 0;

        /// <summary>Whether to go on with the action that is under way. Otherwise it is broken off.</summary>
        public bool KeepsActing => keepsActing != 0;

        /// <summary>Whether the action key is pressed to no effect, as people do.</summary>
        public bool Fumbles => fumbles != 0;
    }
}
