using System.Linq;
using Playalike;

/// <summary>All that the game needs to run an agent: describe the world, tick, and carry out the intent.</summary>
static class Integration
{
    public static World NewWorld()
    {
        var world = new World("benches", Game.Reach);
        world.SetWalls(Game.Benches.Select(box => new[] {
            new Point(box[0], box[1]), new Point(box[2], box[1]), new Point(box[2], box[3]), new Point(box[0], box[3]),
        }));
        return world;
    }

    public static Intent PlayFrame(Game game, World world, Agent agent)
    {
        for (uint id = 0; id < game.Things.Length; id++)
        {
            Game.Thing thing = game.Things[id];
            world.Put(id, thing.Kind, new Point(thing.X, thing.Y));
            if (id == 0) world.Set(id, "water", game.Water);
            else world.Set(id, "state", thing.State);
        }
        Outcome outcome = game.WasRefused ? Outcome.Failed : game.BusyFrames > 0 ? Outcome.UnderWay : Outcome.Done;
        Intent intent = agent.Tick(world, 0.1, outcome);
        game.WasRefused = false;
        if (!intent.KeepsActing) game.BusyFrames = 0;
        if (intent.HasOrder) game.Act(intent.Verb.ToString(), unchecked((int)intent.Target));
        if (intent.Movement == Movement.Toward)
        {
            // A game with a navigation mesh would set its agent's destination.
            Point next = world.Step(0, intent.Point, Game.Stride).Position;
            game.Gardener.X = next.X;
            game.Gardener.Y = next.Y;
        }
        return intent;
    }
}
