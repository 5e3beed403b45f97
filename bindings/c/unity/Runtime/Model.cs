using System;
using System.Collections.Generic;
using System.Linq;

namespace Playalike
{
    /// <summary>A behavior with what it has learned. Its agents outlive it.</summary>
    public sealed class Model : NativeObject
    {
        /// <summary>The native side knows its leaves by number only, so the model and its agents keep them alive.</summary>
        internal readonly Leaf[] Leaves;

        Model(IEnumerable<Leaf> leaves) { Leaves = leaves?.ToArray() ?? new Leaf[0]; }

        /// <summary>
        /// Opens the folder that `playalike learn` wrote, or a behavior's file to play as written. With selfCheck, each
        /// leaf is ticked, rewound and ticked again, and a tick throws if one keeps state outside its Turn.
        /// </summary>
        public static Model Open(string path, IEnumerable<Leaf> leaves = null, bool selfCheck = false)
        {
            var model = new Model(leaves);
            using (var pins = new Pins())
            {
                Native.Leaf[] native = model.Leaves.Select(leaf => leaf.Describe(pins)).ToArray();
                Native.Check(Native.playalike_model_open(Native.Utf8(path), native, (IntPtr)native.Length, selfCheck ? 1u : 0u, out model.Handle));
            }
            return model;
        }

        /// <summary>Like Open, from the contents of the folder's files by name, such as TextAsset.bytes.</summary>
        public static Model Load(IDictionary<string, byte[]> files, IEnumerable<Leaf> leaves = null, bool selfCheck = false)
        {
            var model = new Model(leaves);
            using (var pins = new Pins())
            {
                Native.Leaf[] native = model.Leaves.Select(leaf => leaf.Describe(pins)).ToArray();
                Native.File[] named = files.Select(file => new Native.File {
                    Name = pins.Text(file.Key), Bytes = pins.Of(file.Value), Size = (IntPtr)file.Value.Length,
                }).ToArray();
                Native.Check(Native.playalike_model_load(named, (IntPtr)named.Length, native, (IntPtr)native.Length, selfCheck ? 1u : 0u, out model.Handle));
            }
            return model;
        }

        /// <summary>What an edit has left without learned numbers, and the like, a line each.</summary>
        public string Warnings
        {
            get
            {
                Native.Check(Native.playalike_model_warnings(Handle, out IntPtr warnings));
                string text = Native.Text(warnings);
                GC.KeepAlive(this);
                return text;
            }
        }

        /// <summary>Whether its agents use learned movement on this world's ground. If not, they ask for the game's routes.</summary>
        public bool HasMovementIn(World world)
        {
            Check(Native.playalike_model_has_movement(Handle, world.Handle, out uint has));
            GC.KeepAlive(world);
            return has != 0;
        }

        /// <summary>The same model with other dials, given as in its dials.json: {"humanness": 0.5}.</summary>
        public Model Tuned(string dials)
        {
            var tuned = new Model(Leaves);
            Check(Native.playalike_model_tune(Handle, Native.Utf8(dials), out tuned.Handle));
            return tuned;
        }

        /// <summary>Give each agent its own seed, by which it draws a persona.</summary>
        public Agent NewAgent(uint entity, ulong seed)
        {
            var agent = new Agent(Leaves);
            Check(Native.playalike_agent_new(Handle, entity, seed, out agent.Handle));
            return agent;
        }

        /// <summary>The agent that was saved, which goes on exactly as that one would have.</summary>
        public Agent Restore(byte[] saved)
        {
            var agent = new Agent(Leaves);
            Check(Native.playalike_agent_restore(Handle, saved, (IntPtr)saved.Length, out agent.Handle));
            return agent;
        }
    }
}
