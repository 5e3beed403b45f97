using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Playalike
{
    /// <summary>Holds arrays still while the native side reads them.</summary>
    sealed class Pins : IDisposable
    {
        readonly List<GCHandle> pinned = new List<GCHandle>();

        public IntPtr Of(Array items)
        {
            pinned.Add(GCHandle.Alloc(items, GCHandleType.Pinned));
            return pinned[pinned.Count - 1].AddrOfPinnedObject();
        }

        public IntPtr Text(string text) => text == null ? IntPtr.Zero : Of(Native.Utf8(text));

        public void Dispose() => pinned.ForEach(pin => pin.Free());
    }
}
