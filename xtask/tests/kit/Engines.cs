// The few names that the wrapper takes from Unity and Godot, so that its code for them is compiled and run.

namespace AOT
{
    public sealed class MonoPInvokeCallbackAttribute : System.Attribute
    {
        public MonoPInvokeCallbackAttribute(System.Type callback) { }
    }
}

namespace UnityEngine
{
    public static class Application { public static string streamingAssetsPath = "jar:file://" + System.IO.Directory.GetCurrentDirectory(); }

    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }
}

namespace Godot
{
    public static class OS { public static string GetExecutablePath() => "/nowhere/godot"; }

    public static class ProjectSettings { public static string GlobalizePath(string path) => System.Environment.GetEnvironmentVariable("PROJECT"); }

    public struct Vector2
    {
        public float X, Y;
        public Vector2(float x, float y) { X = x; Y = y; }
    }

    public struct Vector3
    {
        public float X, Y, Z;
        public Vector3(float x, float y, float z) { X = x; Y = y; Z = z; }
    }
}

namespace UnityEngine.Networking
{
    public sealed class DownloadHandler { public byte[] data; }

    /// <summary>It reads the folder that stands for an Android archive.</summary>
    public sealed class UnityWebRequest : System.IDisposable
    {
        public enum Result { Success, ProtocolError }

        public Result result = Result.ProtocolError;
        public DownloadHandler downloadHandler = new DownloadHandler();
        string file;

        public static UnityWebRequest Get(string address) => new UnityWebRequest { file = address.Substring("jar:file://".Length) };

        public object SendWebRequest()
        {
            if (!System.IO.File.Exists(file)) return null;
            downloadHandler.data = System.IO.File.ReadAllBytes(file);
            result = Result.Success;
            return null;
        }

        public void Dispose() { }
    }
}
