using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Playalike
{
    /// <summary>The functions of playalike.h. Only plain data crosses, so no call allocates.</summary>
    static class Native
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "playalike_ffi";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        [StructLayout(LayoutKind.Sequential)]
        public struct File
        {
            public IntPtr Name, Bytes, Size;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Leaf
        {
            public IntPtr Name, Tick, Halt, User, Inputs, Outputs, Verbs;
            public uint Moves, StateBytes;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Mesh
        {
            public IntPtr Vertices, VertexCount, Indices, IndexCount, Links, LinkCount, Doors, DoorCount;
        }

#if GODOT && NETCOREAPP
        // Godot loads a game's assembly from memory, so .NET has no folder in which to look for the library.
        static Native() => NativeLibrary.SetDllImportResolver(typeof(Native).Assembly, Find);

        static IntPtr Find(string name, System.Reflection.Assembly assembly, DllImportSearchPath? paths)
        {
            if (name != Library) return IntPtr.Zero;
            string file = OperatingSystem.IsWindows() ? name + ".dll" : "lib" + name + (OperatingSystem.IsMacOS() ? ".dylib" : ".so");
            string[] folders = { System.IO.Path.GetDirectoryName(Godot.OS.GetExecutablePath()), Godot.ProjectSettings.GlobalizePath("res://") };
            foreach (string folder in folders)
            {
                if (NativeLibrary.TryLoad(System.IO.Path.Combine(folder, file), out IntPtr library)) return library;
            }
            return IntPtr.Zero;
        }
#endif

        [UnmanagedFunctionPointer(C)] public delegate float RouterCallback(ref Point from, ref Point to, ref Point next, IntPtr user);
        [UnmanagedFunctionPointer(C)] public delegate Status TickCallback(IntPtr turn, IntPtr user);
        [UnmanagedFunctionPointer(C)] public delegate void HaltCallback(IntPtr turn, IntPtr user);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr playalike_error();
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr playalike_symbol_text(uint symbol);
        [DllImport(Library, CallingConvention = C)]
        public static extern uint playalike_symbol(byte[] text);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_free(ulong handle);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_world_new(byte[] map, float reach, out ulong world);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_world_set_walls(ulong world, Point[] corners, int[] sizes, IntPtr count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_world_set_grid(ulong world, byte[] rows);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_world_set_mesh(ulong world, ref Mesh mesh);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_world_set_router(ulong world, IntPtr router, IntPtr user);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_world_put(ulong world, uint entity, uint kind, Stance pose);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_world_remove(ulong world, uint entity);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_world_set(ulong world, uint entity, uint name, Value value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_world_move_all(ulong world, ref uint entities, ref Stance poses, IntPtr count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_world_set_all(ulong world, uint name, ref uint entities, ref Value values, IntPtr count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_world_get(ulong world, uint entity, uint name, out Value value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_world_list(ulong world, uint kind, [Out] uint[] entities, IntPtr capacity, out IntPtr count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_world_path(ulong world, uint from, uint to, out float length);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_world_step(ulong world, uint entity, Point to, float distance, out Stance pose);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_model_open(byte[] path, Leaf[] leaves, IntPtr leafCount, uint flags, out ulong model);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_model_load(File[] files, IntPtr fileCount, Leaf[] leaves, IntPtr leafCount, uint flags, out ulong model);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_model_warnings(ulong model, out IntPtr warnings);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_model_has_movement(ulong model, ulong world, out uint has);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_model_tune(ulong model, byte[] dials, out ulong tuned);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_agent_new(ulong model, uint entity, ulong seed, out ulong agent);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_tick(ulong world, double elapsed, ref ulong agents, ref Outcome outcomes, ref Intent intents, IntPtr count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_intent_point(ulong agent, out Value value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_intent_arg(ulong agent, uint name, out Value value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_agent_save(ulong agent, [Out] byte[] bytes, IntPtr capacity, out IntPtr size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_agent_restore(ulong model, byte[] bytes, IntPtr size, out ulong agent);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_agent_get(ulong agent, uint name, out Value value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_agent_pressed(ulong agent, uint control, Value value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_crowd_new(uint threads, out ulong crowd);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_crowd_add(ulong crowd, ulong agent);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_crowd_set_spreads_decisions(ulong crowd, uint spreads);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_crowd_size(ulong crowd, out IntPtr size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_crowd_remove(ulong crowd, uint entity);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_crowd_tick(ulong crowd, ulong world, double elapsed, ref uint entities, ref Intent intents, IntPtr capacity, out IntPtr count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_crowd_report(ulong crowd, ref uint entities, ref Outcome outcomes, IntPtr count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_crowd_outcome(ulong crowd, uint entity, out Outcome outcome);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_turn_input(IntPtr turn, uint port, out Value value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_turn_output(IntPtr turn, uint port, Value value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_turn_act(IntPtr turn, uint verb, uint target, out Status status);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_turn_move_to(IntPtr turn, Value target, out Status status);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_recorder_new(byte[] path, byte[] game, ulong world, float speed, out ulong recorder);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_recorder_player(ulong recorder, uint entity, byte[] name, byte[] group, Source source);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_recorder_tick(ulong recorder, double seconds, ulong world);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_recorder_action(ulong recorder, uint actor, uint verb, uint target, double lasts);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_recorder_action_point(ulong recorder, uint actor, Point point);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_recorder_action_arg(ulong recorder, uint actor, uint name, Value value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_recorder_control(ulong recorder, uint actor, uint name, Value value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_recorder_event(ulong recorder, uint name, uint actor);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_recorder_outcome(ulong recorder, uint player, uint name, Value value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result playalike_recorder_finish(ulong recorder);

        public static void Check(Result result)
        {
            if (result != Result.Ok) throw new PlayalikeException(result, Text(playalike_error()));
        }

        public static byte[] Utf8(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + '\0');

        public static string Text(IntPtr utf8) => Marshal.PtrToStringUTF8(utf8);
    }
}
