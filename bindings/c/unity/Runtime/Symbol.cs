using System;
using System.Collections.Concurrent;
using System.Runtime.InteropServices;

namespace Playalike
{
    /// <summary>
    /// A kind, an attribute, a verb, a port or a word. A string converts to one, and allocates only the first time.
    /// Its text is kept until the process ends, so make symbols from a game's fixed words only.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Symbol : IEquatable<Symbol>
    {
        static readonly ConcurrentDictionary<string, uint> Ids = new ConcurrentDictionary<string, uint>();
        static readonly ConcurrentDictionary<uint, string> Texts = new ConcurrentDictionary<uint, string>();

        /// <summary>Zero for none. It is also the number that `playalike import csv` gives an entity with this text for its id.</summary>
        public readonly uint Id;

        internal Symbol(uint id) { Id = id; }

        public static implicit operator Symbol(string text) =>
            new Symbol(text == null ? 0 : Ids.GetOrAdd(text, unknown => Native.playalike_symbol(Native.Utf8(unknown))));

        public override string ToString() => Texts.GetOrAdd(Id, id => Native.Text(Native.playalike_symbol_text(id)));

        public bool Equals(Symbol other) => Id == other.Id;
        public override bool Equals(object other) => other is Symbol && Equals((Symbol)other);
        public override int GetHashCode() => unchecked((int)Id);
        public static bool operator ==(Symbol left, Symbol right) => left.Id == right.Id;
        public static bool operator !=(Symbol left, Symbol right) => left.Id != right.Id;
    }
}
