// The parts of the standard library through which a program's own types travel, or which tell overloads apart.

class Object { String ToString(); int GetHashCode(); bool Equals(object other); }
class String {}
class Boolean {}
class Char {}
// Widening stands as inheritance.
class Double {}
class Int64 : Double {}
class Int32 : Int64 {}

delegate void Action<T>(T value);
delegate void Action<T, U>(T first, U second);
delegate R Func<R>();
delegate R Func<T, R>(T value);
delegate R Func<T, U, R>(T first, U second);
class Task {}
class Task<T> { T __awaited; T Result; Task<T> ConfigureAwait(); }
class ValueTask<T> : Task<T> {}
class Lazy<T> { T Value; }
class KeyValuePair<K, V> { K Key; V Value; }

interface IEnumerable<T> {
    T __item { get; }
    T First(Func<T, bool> test = null);
    T FirstOrDefault(Func<T, bool> test = null);
    T Last(Func<T, bool> test = null);
    T LastOrDefault(Func<T, bool> test = null);
    T Single(Func<T, bool> test = null);
    T SingleOrDefault(Func<T, bool> test = null);
    bool Any(Func<T, bool> test = null);
    bool All(Func<T, bool> test);
    IEnumerable<T> Where(Func<T, bool> test);
    IEnumerable<T> OrderBy(Func<T, object> key);
    IEnumerable<T> Skip();
    IEnumerable<T> Take();
    IEnumerable<T> Distinct();
    IEnumerable<R> Select<R>(Func<T, R> change);
    IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> change);
    IEnumerable<R> OfType<R>();
    IEnumerable<R> Cast<R>();
    List<T> ToList();
    List<T> ToArray();
}
interface ICollection<T> : IEnumerable<T> {}
interface IReadOnlyCollection<T> : IEnumerable<T> {}
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int index] { get; } }
interface IList<T> : ICollection<T> { T this[int index] { get; } }
class List<T> : IList<T>, IReadOnlyList<T> { void ForEach(Action<T> visit); }
class HashSet<T> : ICollection<T> {}
class Queue<T> : ICollection<T> { T Dequeue(); T Peek(); }
class Stack<T> : ICollection<T> { T Pop(); T Peek(); }
interface IDictionary<K, V> : ICollection<KeyValuePair<K, V>> { V this[K key] { get; } List<K> Keys { get; } List<V> Values { get; } }
interface IReadOnlyDictionary<K, V> : IDictionary<K, V> {}
class Dictionary<K, V> : IReadOnlyDictionary<K, V> {}
