using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using Playalike;

/// <summary>Tests the C# wrapper, in the folder that the tutorial leaves.</summary>
static class Wrapper
{
    sealed class Scripted : Leaf
    {
        public Func<Turn, Status> OnTick;
        public override int Slots => 1;
        public override bool Moves => true;
        public override Status Tick(Turn turn) => OnTick(turn);
    }

    static void Expect(bool holds, string what)
    {
        if (!holds) throw new Exception("expected " + what);
    }

    static void Throws<T>(Action action, string words) where T : Exception
    {
        try { action(); }
        catch (T exception) when (exception.Message.Contains(words)) { return; }
        Expect(false, $"{typeof(T).Name} with \"{words}\"");
    }

    static Model OfLeaf(Func<Turn, Status> tick, bool selfCheck = false)
    {
        byte[] tree = Encoding.UTF8.GetBytes("<root BTCPP_format='4'><BehaviorTree ID='Main'><Scripted/></BehaviorTree></root>");
        return Model.Load(new Dictionary<string, byte[]> { ["tree.xml"] = tree }, new[] { new Scripted { OnTick = tick } }, selfCheck);
    }

    static void AFrameAllocatesNothing(World world)
    {
        Model model = Model.Open("model", new Leaf[] { new CanSeeObject(), new Seek(), new Interact() });
        Expect(model.Warnings == "", "no warnings");
        Expect(!model.HasMovementIn(world), "no movement from recordings without controls");
        Agent agent = model.NewAgent(0, 7);
        Agent[] crowd = Enumerable.Range(0, 5).Select(seed => model.NewAgent(0, (ulong)seed)).ToArray();
        var outcomes = new Outcome[crowd.Length];
        var intents = new Intent[crowd.Length];
        using (var recorder = new Recorder("wrapper.jsonl", "greenhouse", world, 3))
        {
            recorder.AddPlayer(0, "agent \u00e9", source: Source.Agent);
            long before = 0;
            for (var game = new Game(7); game.Frame < Game.Frames; game.Advance())
            {
                // By then every word has been met.
                if (game.Frame == Game.Frames / 2) before = GC.GetAllocatedBytesForCurrentThread();
                Intent intent = Integration.PlayFrame(game, world, agent);
                Agent.TickAll(world, 0.1, crowd, outcomes, intents);
                recorder.Tick(game.Frame * 0.1, world);
                recorder.Control(0, "walks", intent.Movement == Movement.Toward);
                if (!intent.HasOrder) continue;
                recorder.Action(0, intent.Verb, intent.Target, 0.4);
                recorder.ActionPoint(0, agent.IntentPoint ?? intent.Point);
                recorder.ActionArg(0, "rank", agent.IntentArg("rank").Number);
            }
            long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
            Expect(allocated == 0, $"no allocation, and there were {allocated} bytes");
            GC.KeepAlive(new byte[100]);
            Expect(GC.GetAllocatedBytesForCurrentThread() > before, "the counter to count");
            recorder.Outcome(0, "won", true);
            recorder.Finish();
        }
    }

    static void ALeafOutlivesItsModelAndItsStateIsSaved(World world)
    {
        double seen = 0;
        Func<Turn, Status> count = turn =>
        {
            turn.Remember(0, seen = turn.Recall(0) + turn.Elapsed + turn.Actor);
            return Status.Running;
        };
        Agent agent;
        using (Model model = OfLeaf(count)) agent = model.NewAgent(2, 1);
        GC.Collect();
        GC.WaitForPendingFinalizers();
        agent.Tick(world, 0.5, Outcome.Done);
        OfLeaf(count).Restore(agent.Save()).Tick(world, 0.25, Outcome.Done);
        Expect(seen == 4.75, "the restored leaf to go on counting");
        agent.Dispose();
        Throws<PlayalikeException>(() => agent.Tick(world, 0.1, Outcome.Done), "agent is null");
    }

    static void AnOrderHasItsPointAndArgs(World world)
    {
        byte[] tree = Encoding.UTF8.GetBytes(
            "<root BTCPP_format='4'><BehaviorTree ID='Main'><Act verb='cast' point='point(3, 4)' args='rank = 2'/></BehaviorTree></root>");
        Agent agent = Model.Load(new Dictionary<string, byte[]> { ["tree.xml"] = tree }).NewAgent(0, 1);
        Expect(agent.IntentPoint == null, "no point before the first tick");
        agent.Tick(world, 0.1, Outcome.Done);
        Expect(agent.IntentPoint?.Y == 4 && agent.IntentArg("rank").Number == 2, "the Act's point and args");
    }

    static void FaultsBecomeExceptions(World world)
    {
        Action<Model> tick = model => model.NewAgent(0, 1).Tick(world, 0.1, Outcome.Done);
        Turn kept = default(Turn);
        int calls = 0;
        Throws<FormatException>(() => tick(OfLeaf(turn => { kept = turn; throw new FormatException("the leaf's own"); })), "the leaf's own");
        Throws<InvalidOperationException>(() => kept.Recall(0), "the turn is over");
        Throws<ArgumentOutOfRangeException>(() => tick(OfLeaf(turn => (Status)turn.Recall(1))), "Slots");
        Throws<PlayalikeException>(() => tick(OfLeaf(turn => (Status)(calls++ % 2), selfCheck: true)), "hidden state");
        Throws<PlayalikeException>(() => Model.Open("n\u00f6ne"), "n\u00f6ne: there is no such file");
        Throws<PlayalikeException>(() => Model.Open("model").Tuned("{\"skil\": 1}"), "skil");
    }

    static void ALeafMovesToAnIdAsToItsEntity(World world)
    {
        Intent intent = OfLeaf(turn => turn.MoveTo(2u)).NewAgent(0, 1).Tick(world, 0.1, Outcome.Done);
        Expect(intent.Movement == Movement.Toward && intent.Goal == 2, "a walk to entity 2");
    }

    static void RoutesComeFromAMeshOrFromTheGame()
    {
        var world = new World("corridor", 1);
        Point[] vertices = { new Point(0, -1), new Point(9, -1), new Point(9, 1), new Point(0, 1) };
        Link[] links = { new Link(new Point(3, 1), new Point(5, 1), oneWay: true) };
        world.SetMesh(vertices, new[] { 0, 1, 2, 0, 2, 3 }, links, new[] { new Door(2, new Point(4, -1), new Point(4, 1)) });
        for (uint id = 0; id < 3; id++) world.Put(id, "thing", new Point(id == 2 ? 4 : 8 * id, 0));
        world.Set(2, "open", false);
        Expect(world.Path(0, 1) > 8.3 && world.Path(0, 1) < 8.4 && float.IsInfinity(world.Path(1, 0)), "one way past the door");
        world.SetRouter((Point from, Point to, out Point next) => { next = to; return to.X > 0 ? 42 : throw new FormatException("no way"); });
        GC.Collect();
        Expect(world.Path(0, 1) == 42, "the game's own length");
        Throws<FormatException>(() => world.Path(1, 0), "no way");
    }

    static void ACrowdTakesTurnsAndKeepsItsLeavesOnThisThread()
    {
        var threads = new HashSet<int>();
        using (var world = new World("field", 1))
        using (var crowd = new Crowd(2))
        {
            Model model = OfLeaf(turn => { lock (threads) threads.Add(Environment.CurrentManagedThreadId); return turn.MoveTo(new Point(50, 0, 0)); });
            uint[] entities = Enumerable.Range(0, 600).Select(id => (uint)id).ToArray();
            foreach (uint entity in entities)
            {
                world.Put(entity, "hero", new Point(0, 0, 0));
                crowd.Add(model.NewAgent(entity, entity));
            }
            world.MoveAll(entities, new[] { new Stance { Position = new Point(50, 0, 0) } }, 1);
            world.SetAll("rank", entities, new Value[] { 3, 4 }, 2);
            Throws<ArgumentOutOfRangeException>(() => world.SetAll("rank", entities, new Value[1], 2), "count");
            GC.Collect();
            GC.WaitForPendingFinalizers();
            crowd.Tick(world, 1.0 / 60);
            Expect(crowd.Decided == 100 && crowd.EntityAt(1) == 1 && world.Get(1, "rank").Number == 4, "a sixth to decide");
            Expect(crowd.IntentAt(0).Movement == Movement.Stay && crowd.IntentAt(1).Movement == Movement.Toward, "all but the first to walk");
            crowd.Report(1, Outcome.Failed);
            Expect(crowd.OutcomeOf(1) == Outcome.Failed, "the report to be kept");
            Expect(threads.SetEquals(new[] { Environment.CurrentManagedThreadId }), "no leaf on another thread");
        }
    }

    static void Main()
    {
        using (World world = Integration.NewWorld())
        {
            AFrameAllocatesNothing(world);
            ALeafOutlivesItsModelAndItsStateIsSaved(world);
            AnOrderHasItsPointAndArgs(world);
            FaultsBecomeExceptions(world);
            ALeafMovesToAnIdAsToItsEntity(world);
            RoutesComeFromAMeshOrFromTheGame();
            ACrowdTakesTurnsAndKeepsItsLeavesOnThisThread();
        }
    }
}
