using System;
using System.Collections;
using Playalike;

/// <summary>Tests the wrapper's lines for one engine against Engines.cs, in the folder that the tutorial leaves.</summary>
static class InEngine
{
    static void Expect(bool holds, string what)
    {
        if (!holds) throw new Exception("expected " + what);
    }

#if UNITY_5_3_OR_NEWER
    static void RunCoroutine(IEnumerator steps)
    {
        while (steps.MoveNext())
        {
            if (steps.Current is IEnumerator inner) RunCoroutine(inner);
        }
    }

    static Status Walk(Turn turn) => turn.MoveTo(new UnityEngine.Vector3(1, 0, 2));

    static void Main()
    {
        Value place = new UnityEngine.Vector3(1, 2, 3);
        Expect(place.Point.Y == 3 && place.Point.Z == 2, "y to be the height");
        Point.Is2D = true;
        place = new UnityEngine.Vector3(1, 2, 3);
        Expect(place.Point.Y == 2 && ((UnityEngine.Vector3)place.Point).y == 2, "y to lie on the ground in 2D");
        foreach (string folder in new[] { "streamed/model", "streamed/clone" })
        {
            Model model = null;
            RunCoroutine(StreamingModel.Load(folder, loaded => model = loaded));
            Expect(Convert.ToBase64String(model.NewAgent(0, 1).Save()) == Convert.ToBase64String(Model.Open(folder).NewAgent(0, 1).Save()), "the same model");
        }
    }
#else
    static Status Walk(Turn turn) => turn.MoveTo(new Godot.Vector2(1, 2));

    static void Main()
    {
        var world = new World("map", 1);
        world.Put(0, "hero", new Godot.Vector2(1, 2));
        Expect(world.Step(0, new Godot.Vector2(1, 9), 3).Position.OnGround.Y == 5, "a step in 2D, by the library in the project's folder");
    }
#endif
}
