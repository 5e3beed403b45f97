using System;

/// <summary>The rules of ../c/game.c, which know nothing of Playalike.</summary>
sealed class Game
{
    public const int Frames = 3000, FirstPlant = 3;
    public const float Stride = 0.3f, Reach = 1;
    const int FullCan = 3, ActionFrames = 5, WateringsToRipen = 2;

    public static readonly float[][] Benches = { new float[] { 4, 3, 16, 4 }, new float[] { 4, 8, 16, 9 } };
    static readonly float[] Places = {
        10, 1, 1, 1, 19, 11, 6, 2.5f, 13, 2.5f, 5, 4.5f, 8, 4.5f, 11, 4.5f, 14, 4.5f, 7, 7.5f, 12, 7.5f, 6, 9.5f, 14, 9.5f,
    };

    public sealed class Thing
    {
        public string Kind, State;
        public float X, Y;
        public int FramesLeft, Waterings;
    }

    public readonly Thing[] Things = new Thing[Places.Length / 2];
    public int Frame, Water = FullCan, Fruit, Target, BusyFrames;
    public string Verb;
    public bool WasRefused;
    uint dice;

    public Thing Gardener => Things[0];

    public Game(uint seed)
    {
        dice = seed;
        for (int id = 0; id < Things.Length; id++)
        {
            string kind = id == 0 ? "gardener" : id < FirstPlant ? "tap" : "plant";
            Things[id] = new Thing { Kind = kind, State = id == 0 ? "" : "open", X = Places[2 * id], Y = Places[2 * id + 1] };
            if (id >= FirstPlant) Sow(Things[id]);
        }
    }

    void Sow(Thing plant)
    {
        dice = unchecked(dice * 1664525 + 1013904223);
        plant.State = "growing";
        plant.FramesLeft = 50 + (int)(dice >> 8) % 400;
    }

    public void Act(string verb, int target)
    {
        Thing thing = Things[Math.Max(target, 0)];
        bool suits = verb == "refill" && thing.State == "open" || verb == "pick" && thing.State == "ripe"
            || verb == "water" && thing.State == "dry" && Water > 0;
        float x = thing.X - Gardener.X, y = thing.Y - Gardener.Y;
        WasRefused = !suits || x * x + y * y > 2 * Reach * Reach;
        Verb = verb;
        Target = target;
        BusyFrames = WasRefused ? 0 : ActionFrames;
    }

    public void Advance()
    {
        Frame++;
        foreach (Thing plant in Things)
        {
            if (plant.FramesLeft > 0 && --plant.FramesLeft == 0) plant.State = plant.Waterings < WateringsToRipen ? "dry" : "ripe";
        }
        if (BusyFrames == 0 || --BusyFrames > 0) return;
        if (Verb == "refill")
        {
            Water = FullCan;
            return;
        }
        Water -= Verb == "water" ? 1 : 0;
        Fruit += Verb == "pick" ? 1 : 0;
        Things[Target].Waterings = Verb == "water" ? Things[Target].Waterings + 1 : 0;
        Sow(Things[Target]);
    }
}
