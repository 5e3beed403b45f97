using System;
using Playalike;

/// <summary>greenhouse.exe MODEL SEED: an agent plays, and its actions are printed.</summary>
static class Program
{
    static int Main(string[] words)
    {
        if (words.Length != 2)
        {
            Console.Error.WriteLine("usage: greenhouse.exe MODEL SEED");
            return 2;
        }
        var game = new Game(uint.Parse(words[1]));
        using (World world = Integration.NewWorld())
        using (Model model = Model.Open(words[0], new Leaf[] { new CanSeeObject(), new Seek(), new Interact() }))
        using (Agent agent = model.NewAgent(0, ulong.Parse(words[1])))
        {
            for (; game.Frame < Game.Frames; game.Advance())
            {
                bool orders = Integration.PlayFrame(game, world, agent).HasOrder;
                if (orders && !game.WasRefused) Console.WriteLine($"{game.Frame} {game.Verb} {game.Target}");
            }
        }
        Console.WriteLine($"{game.Fruit} fruit");
        return 0;
    }
}
