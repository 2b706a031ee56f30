// The parts of the standard library through which a program's own types travel, or which tell overloads apart.
// A method that declares no parameters takes any.

class Object {
    static bool Equals(object one, object other);
    static bool ReferenceEquals(object one, object other);
    String ToString(); int GetHashCode(); bool Equals(object other); Type GetType();
}
class Type { String Name; String FullName; Type BaseType; Type MakeGenericType(); Type[] GetGenericArguments(); }
class String {
    static String Empty;
    static String Format(); static String Join(); static String Concat();
    int Length;
    char this[int index] { get; }
    String Substring(); String Trim(); String TrimStart(); String TrimEnd(); String Replace();
    String ToLower(); String ToUpper(); String ToLowerInvariant(); String ToUpperInvariant();
    String[] Split();
    bool Contains(string part); bool StartsWith(string part); bool EndsWith(string part); int IndexOf(string part);
}
struct Boolean { bool __not(); }
// Widening stands as inheritance.
struct Double {}
struct Decimal {}
struct Single : Double {}
struct Int64 : Single, Decimal {}
struct UInt64 : Single, Decimal {}
struct Int32 : Int64 {}
struct UInt32 : Int64, UInt64 { long __negate(); }
struct Int16 : Int32 { int __negate(); }
struct UInt16 : Int32, UInt32 { int __negate(); }
struct Char : UInt16 {}
struct SByte : Int16 {}
struct Byte : Int16, UInt16 { int __negate(); }
struct Guid { static Guid Empty; static Guid NewGuid(); static Guid Parse(); }
struct TimeSpan { static TimeSpan Zero; static TimeSpan FromSeconds(); static TimeSpan FromMinutes(); static TimeSpan FromMilliseconds(); }
struct DateTime { static DateTime Now; static DateTime UtcNow; DateTime Date; DateTime ToUniversalTime(); DateTime ToLocalTime(); }
struct DateTimeOffset { static DateTimeOffset Now; static DateTimeOffset UtcNow; DateTime DateTime; DateTime UtcDateTime; TimeSpan Offset; }
class Convert {
    static Boolean ToBoolean();
    static Byte ToByte();
    static Char ToChar();
    static DateTime ToDateTime();
    static Decimal ToDecimal();
    static Double ToDouble();
    static Int16 ToInt16();
    static Int32 ToInt32();
    static Int64 ToInt64();
    static SByte ToSByte();
    static Single ToSingle();
    static String ToString();
    static UInt16 ToUInt16();
    static UInt32 ToUInt32();
    static UInt64 ToUInt64();
}
String __arithmetic(string left, object right);
String __arithmetic(object left, string right);
String __arithmetic(string left, string right);
int __arithmetic(int left, int right);
uint __arithmetic(uint left, uint right);
long __arithmetic(long left, long right);
ulong __arithmetic(ulong left, ulong right);
float __arithmetic(float left, float right);
double __arithmetic(double left, double right);
decimal __arithmetic(decimal left, decimal right);

delegate void Action();
delegate void Action<T>(T value);
delegate void Action<T, U>(T first, U second);
delegate void Action<T, U, V>(T first, U second, V third);
delegate R Func<R>();
delegate R Func<T, R>(T value);
delegate R Func<T, U, R>(T first, U second);
delegate R Func<T, U, V, R>(T first, U second, V third);
delegate R Func<T, U, V, W, R>(T first, U second, V third, W fourth);
delegate bool Predicate<T>(T value);
delegate int Comparison<T>(T first, T second);
delegate void EventHandler<T>(object sender, T arguments);
class Expression<F> { F __quoted; F Compile(); }
class Array { static T[] Empty<T>(); }
class Enumerable { static IEnumerable<T> Empty<T>(); }
class Task { static Task<T> FromResult<T>(T value); }
class Task<T> : Task { T __awaited; T Result; Task<T> ConfigureAwait(); }
class ValueTask<T> : Task<T> {}
class Lazy<T> { T Value; }
class ThreadLocal<T> { T Value; }
class AsyncLocal<T> { T Value; }
struct KeyValuePair<K, V>(K Key, V Value) { K Key; V Value; }
class Tuple<T, U> { T Item1; U Item2; }

interface IEnumerator<T> { T Current { get; } }
interface IEnumerable<T> {
    T __item { get; }
    IEnumerator<T> GetEnumerator();
    T First(Func<T, bool> test = null);
    T FirstOrDefault(Func<T, bool> test = null);
    T Last(Func<T, bool> test = null);
    T LastOrDefault(Func<T, bool> test = null);
    T Single(Func<T, bool> test = null);
    T SingleOrDefault(Func<T, bool> test = null);
    T ElementAt(int index);
    T MinBy(Func<T, object> key);
    T MaxBy(Func<T, object> key);
    bool Any(Func<T, bool> test = null);
    bool All(Func<T, bool> test);
    int Count(Func<T, bool> test = null);
    R Sum<R>(Func<T, R> value);
    R Min<R>(Func<T, R> value);
    R Max<R>(Func<T, R> value);
    A Aggregate<A>(A first, Func<A, T, A> fold);
    IEnumerable<T> Where(Func<T, bool> test);
    IEnumerable<T> TakeWhile(Func<T, bool> test);
    IEnumerable<T> SkipWhile(Func<T, bool> test);
    IEnumerable<T> OrderBy(Func<T, object> key);
    IEnumerable<T> OrderByDescending(Func<T, object> key);
    IEnumerable<T> ThenBy(Func<T, object> key);
    IEnumerable<T> ThenByDescending(Func<T, object> key);
    IEnumerable<T> DistinctBy(Func<T, object> key);
    IEnumerable<T> Skip();
    IEnumerable<T> Take();
    IEnumerable<T> Distinct();
    IEnumerable<T> Concat();
    IEnumerable<T> Union();
    IEnumerable<T> Except();
    IEnumerable<T> Intersect();
    IEnumerable<T> Append();
    IEnumerable<T> Prepend();
    IEnumerable<T> Reverse();
    IEnumerable<T> AsEnumerable();
    IEnumerable<T> AsQueryable();
    IEnumerable<R> Select<R>(Func<T, R> change);
    IEnumerable<R> Select<R>(Func<T, int, R> change);
    IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> change);
    IEnumerable<IGrouping<K, T>> GroupBy<K>(Func<T, K> key);
    IEnumerable<R> OfType<R>();
    IEnumerable<R> Cast<R>();
    List<T> ToList();
    T[] ToArray();
    HashSet<T> ToHashSet();
    Dictionary<K, T> ToDictionary<K>(Func<T, K> key);
    Dictionary<K, V> ToDictionary<K, V>(Func<T, K> key, Func<T, V> value);
}
interface IQueryable<T> : IEnumerable<T> {}
interface IOrderedEnumerable<T> : IEnumerable<T> {}
interface IGrouping<K, T> : IEnumerable<T> { K Key { get; } }
interface IAsyncEnumerable<T> { T __item { get; } }
interface IReadOnlyCollection<T> : IEnumerable<T> { int Count { get; } }
interface ICollection<T> : IEnumerable<T> { int Count { get; } void Add(T item); bool Contains(T item); bool Remove(T item); }
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int index] { get; } }
interface IList<T> : ICollection<T> { T this[int index] { get; } int IndexOf(T item); void Insert(int index, T item); }
interface ISet<T> : ICollection<T> {}
class __Array<T> : IReadOnlyList<T>, IList<T> { int Length; }
struct Span<T> { T __item; T this[int index] { get; } }
struct ReadOnlySpan<T> { T __item; T this[int index] { get; } static implicit operator ReadOnlySpan<T>(T[] items); }
class List<T> : IList<T>, IReadOnlyList<T> {
    void AddRange(IEnumerable<T> items);
    void ForEach(Action<T> visit);
    void Sort(Comparison<T> order);
    T Find(Predicate<T> test);
    List<T> FindAll(Predicate<T> test);
    int FindIndex(Predicate<T> test);
    int RemoveAll(Predicate<T> test);
    bool Exists(Predicate<T> test);
    ReadOnlyCollection<T> AsReadOnly();
}
class Collection<T> : IList<T>, IReadOnlyList<T> { IList<T> Items; }
class ObservableCollection<T> : Collection<T> {}
class KeyedCollection<K, T> : Collection<T> { bool Contains(K key); bool Remove(K key); }
class ReadOnlyCollection<T> : IList<T>, IReadOnlyList<T> {}
class ImmutableList<T> : IList<T>, IReadOnlyList<T> {}
struct ImmutableArray<T> : IList<T>, IReadOnlyList<T> {}
class HashSet<T> : ISet<T>, IReadOnlyCollection<T> {}
class LinkedList<T> : ICollection<T>, IReadOnlyCollection<T> {}
class Queue<T> : IReadOnlyCollection<T> { T Dequeue(); T Peek(); }
class Stack<T> : IReadOnlyCollection<T> { T Pop(); T Peek(); }
class ConcurrentQueue<T> : IReadOnlyCollection<T> {}
interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> {
    V this[K key] { get; }
    ICollection<K> Keys { get; }
    ICollection<V> Values { get; }
    bool ContainsKey(K key);
    bool TryGetValue(K key, out V value);
    V GetValueOrDefault();
}
interface IDictionary<K, V> : IReadOnlyDictionary<K, V>, ICollection<KeyValuePair<K, V>> { void Add(K key, V value); bool Remove(K key); }
class Dictionary<K, V> : IDictionary<K, V> {}
class SortedDictionary<K, V> : IDictionary<K, V> {}
class ReadOnlyDictionary<K, V> : IDictionary<K, V> {}
class ImmutableDictionary<K, V> : IDictionary<K, V> {}
class ConcurrentDictionary<K, V> : IDictionary<K, V> { V GetOrAdd(); V AddOrUpdate(); }
