using Playalike;

// The game's own leaves. Their stand-ins in the tree tell what each reads, writes and does.

sealed class CanSeeObject : Leaf
{
    // Scratch room, and no memory: nothing in it outlasts a tick.
    readonly uint[] tagged = new uint[16];

    public override Status Tick(Turn turn)
    {
        uint nearest = World.NoEntity;
        float shortest = float.PositiveInfinity;
        int count = turn.World.List(turn.Input("tag").Word, tagged);
        for (int index = 0; index < count; index++)
        {
            float path = turn.World.Path(turn.Actor, tagged[index]);
            if (turn.World.Get(tagged[index], "state").Word == turn.Input("state").Word && path < shortest)
            {
                nearest = tagged[index];
                shortest = path;
            }
        }
        turn.Output("returnedObject", Value.OfEntity(nearest));
        return nearest == World.NoEntity ? Status.Failure : Status.Success;
    }
}

sealed class Seek : Leaf
{
    public override Status Tick(Turn turn) => turn.MoveTo(turn.Input("target"));
}

sealed class Interact : Leaf
{
    public override Status Tick(Turn turn) => turn.Act(turn.Input("verb").Word, turn.Input("target").Entity);
}
