using System;

namespace Playalike
{
    /// <summary>How a call went, as playalike.h describes each.</summary>
    public enum Result : uint { Ok, BadHandle, BadArgument, Refused, Busy, HiddenState, Internal }

    /// <summary>A call was refused. The message names the file and the line, where there are any.</summary>
    public sealed class PlayalikeException : Exception
    {
        public Result Result { get; }

        internal PlayalikeException(Result result, string message) : base(message) { Result = result; }
    }

    /// <summary>An object of the native library. Using one after Dispose throws, and harms nothing.</summary>
    public abstract class NativeObject : IDisposable
    {
        internal ulong Handle;

        internal NativeObject() { }

        public void Dispose()
        {
            Free();
            GC.SuppressFinalize(this);
        }

        ~NativeObject() { Free(); }

        void Free()
        {
            if (Handle != 0) Native.playalike_free(Handle);
            Handle = 0;
        }

        /// <summary>Checks a call's result, and keeps the finalizer from running during the call.</summary>
        internal void Check(Result result)
        {
            Native.Check(result);
            GC.KeepAlive(this);
        }
    }
}
