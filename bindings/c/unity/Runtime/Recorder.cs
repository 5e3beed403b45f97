namespace Playalike
{
    /// <summary>Who is at the controls. Reports call the last two synthetic.</summary>
    public enum Source : uint { Person, Script, Agent }

    /// <summary>
    /// Writes a match to a file that `playalike learn` reads. Name the players first. Then call Tick ten or more times a
    /// second, and after it tell what the players did. A call that throws leaves the recording as it was.
    /// </summary>
    public sealed class Recorder : NativeObject
    {
        /// <summary>Starts a new .jsonl file, and never replaces one. speed is a player's top speed, in units a second.</summary>
        public Recorder(string path, string game, World world, float speed)
        {
            world.Check(Native.playalike_recorder_new(Native.Utf8(path), Native.Utf8(game), world.Handle, speed, out Handle));
        }

        /// <summary>Reports show the name, so use a pseudonym. Players of one group are never split between learning and testing.</summary>
        public void AddPlayer(uint entity, string name, string group = null, Source source = Source.Person) =>
            Check(Native.playalike_recorder_player(Handle, entity, Native.Utf8(name), Native.Utf8(group), source));

        /// <summary>Records what has changed in the world, at a time that must rise.</summary>
        public void Tick(double seconds, World world)
        {
            Check(Native.playalike_recorder_tick(Handle, seconds, world.Handle));
            System.GC.KeepAlive(world);
        }

        /// <summary>An action, other than moving, that starts in the latest tick. Its effects belong in later ticks.</summary>
        public void Action(uint actor, Symbol verb, uint target = World.NoEntity, double lasts = 0) =>
            Check(Native.playalike_recorder_action(Handle, actor, verb.Id, target, lasts));

        /// <summary>The spot at which the actor's last action of the latest tick was aimed.</summary>
        public void ActionPoint(uint actor, Point point) => Check(Native.playalike_recorder_action_point(Handle, actor, point));

        /// <summary>One more of that action's particulars, such as which spell it was.</summary>
        public void ActionArg(uint actor, Symbol name, Value value) => Check(Native.playalike_recorder_action_arg(Handle, actor, name.Id, value));

        /// <summary>How a key or an axis stands. With controls, a tree also learns how players move.</summary>
        public void Control(uint actor, Symbol name, Value value) => Check(Native.playalike_recorder_control(Handle, actor, name.Id, value));

        public void Event(Symbol name, uint actor = World.NoEntity) => Check(Native.playalike_recorder_event(Handle, name.Id, actor));

        /// <summary>How the match went for a player, as a number or a flag: "won", "score", "deaths", or one of your own.</summary>
        public void Outcome(uint player, Symbol name, Value value) => Check(Native.playalike_recorder_outcome(Handle, player, name.Id, value));

        /// <summary>Writes what is left. Dispose does so too, but cannot tell of a failure.</summary>
        public void Finish() => Check(Native.playalike_recorder_finish(Handle));
    }
}
