// The parts of the standard library through which a program's own types travel, or which tell overloads apart.
// A function that declares no parameters takes any. Types have the names of Java's prelude, where that has them.

class Any {
    fun toString(): String
    fun hashCode(): Int
    fun equals(other: Any): Boolean
}
class Object {
    fun wait()
    fun notify()
    fun notifyAll()
}
class Unit
class Boolean
class Char {
    val code: Int
}
class Number {
    fun toByte(): Byte
    fun toShort(): Short
    fun toInt(): Int
    fun toLong(): Long
    fun toFloat(): Float
    fun toDouble(): Double
    fun toChar(): Char
}
class Byte : Number {
    fun unaryMinus(): Int
    fun unaryPlus(): Int
}
class Short : Number {
    fun unaryMinus(): Int
    fun unaryPlus(): Int
}
class Float : Number
class Double : Number {
    fun plus(other: Number): Double
    fun minus(other: Number): Double
    fun times(other: Number): Double
    fun div(other: Number): Double
    fun rem(other: Number): Double
}
class Long : Number {
    fun plus(other: Long): Long
    fun plus(other: Int): Long
    fun plus(other: Double): Double
    fun minus(other: Long): Long
    fun minus(other: Int): Long
    fun minus(other: Double): Double
    fun times(other: Long): Long
    fun times(other: Int): Long
    fun times(other: Double): Double
    fun div(other: Long): Long
    fun div(other: Int): Long
    fun div(other: Double): Double
    fun rem(other: Long): Long
    fun rem(other: Int): Long
    fun rem(other: Double): Double
    fun and(other: Long): Long
    fun or(other: Long): Long
    fun xor(other: Long): Long
    fun shl(bits: Int): Long
    fun shr(bits: Int): Long
    fun ushr(bits: Int): Long
    fun rangeTo(other: Long): Iterable<Long>
    fun until(other: Long): Iterable<Long>
    fun downTo(other: Long): Iterable<Long>
}
class Int : Number {
    fun plus(other: Int): Int
    fun plus(other: Long): Long
    fun plus(other: Double): Double
    fun minus(other: Int): Int
    fun minus(other: Long): Long
    fun minus(other: Double): Double
    fun times(other: Int): Int
    fun times(other: Long): Long
    fun times(other: Double): Double
    fun div(other: Int): Int
    fun div(other: Long): Long
    fun div(other: Double): Double
    fun rem(other: Int): Int
    fun rem(other: Long): Long
    fun rem(other: Double): Double
    fun and(other: Int): Int
    fun or(other: Int): Int
    fun xor(other: Int): Int
    fun shl(bits: Int): Int
    fun shr(bits: Int): Int
    fun ushr(bits: Int): Int
    fun rangeTo(other: Int): Iterable<Int>
    fun until(other: Int): Iterable<Int>
    fun downTo(other: Int): Iterable<Int>
}
class CharSequence {
    val __item: Char
    val length: Int
    fun get(): Char
    fun split(): List<String>
    fun lines(): List<String>
    fun isEmpty(): Boolean
    fun isNotEmpty(): Boolean
    fun isBlank(): Boolean
    fun isNotBlank(): Boolean
}
class String : CharSequence {
    fun plus(): String
    fun substring(): String
    fun substringBefore(): String
    fun substringAfter(): String
    fun substringBeforeLast(): String
    fun substringAfterLast(): String
    fun trim(): String
    fun trimStart(): String
    fun trimEnd(): String
    fun trimIndent(): String
    fun trimMargin(): String
    fun replace(): String
    fun removePrefix(): String
    fun removeSuffix(): String
    fun lowercase(): String
    fun uppercase(): String
    fun toLowerCase(): String
    fun toUpperCase(): String
    fun repeat(): String
    fun take(): String
    fun drop(): String
    fun padStart(): String
    fun padEnd(): String
    fun orEmpty(): String
    fun toInt(): Int
    fun toLong(): Long
    fun toByteArray(): ByteArray
}
class StringBuilder : CharSequence {
    fun toString(): String
    fun append(): StringBuilder
    fun appendLine(): StringBuilder
}
class ByteArray {
    val __item: Byte
    val size: Int
    fun get(): Byte
}
class CharArray {
    val __item: Char
    val size: Int
    fun get(): Char
}
class IntArray {
    val __item: Int
    val size: Int
    fun get(): Int
}
class LongArray {
    val __item: Long
    val size: Int
    fun get(): Long
}
class Class<T>
class KClass<T> {
    val java: Class<T>
}
class Lazy<T> {
    val value: T
    fun getValue(): T
}
class ThreadLocal<T> {
    fun get(): T
}
class AtomicReference<T> {
    fun get(): T
    fun getAndSet(): T
}
class Pair<A, B>(val first: A, val second: B)
class Triple<A, B, C>(val first: A, val second: B, val third: C)
class IndexedValue<T>(val index: Int, val value: T)
class Result<T> {
    fun getOrNull(): T
    fun getOrThrow(): T
    fun getOrElse(): T
    fun getOrDefault(): T
    fun onSuccess(visit: (T) -> Unit): Result<T>
}

fun <T> lazy(make: () -> T): Lazy<T>
fun <T> lazy(mode: Any, make: () -> T): Lazy<T>
fun <T, R> T.let(block: (T) -> R): R
fun <T, R> T.run(block: T.() -> R): R
fun <T, R> T.use(block: (T) -> R): R
fun <T> T.also(block: (T) -> Unit): T
fun <T> T.apply(block: T.() -> Unit): T
fun <T> T.takeIf(test: (T) -> Boolean): T
fun <T> T.takeUnless(test: (T) -> Boolean): T
// As a data class has it
fun <T> T.copy(): T
fun <A, B> A.to(other: B): Pair<A, B>
fun check(holds: Boolean, message: () -> Any = null)
fun require(holds: Boolean, message: () -> Any = null)
fun <R> run(block: () -> R): R
fun <R> runCatching(block: () -> R): Result<R>
fun <R> synchronized(lock: Any, block: () -> R): R
fun <T, R> with(receiver: T, block: T.() -> R): R
fun <T> requireNotNull(value: T, message: () -> Any = null): T
fun <T> checkNotNull(value: T, message: () -> Any = null): T
fun <T> minOf(vararg values: T): T
fun <T> maxOf(vararg values: T): T
fun buildString(block: StringBuilder.() -> Unit): String

class Iterator<T> {
    val __item: T
    fun next(): T
}
class Iterable<T> {
    val __item: T
    fun iterator(): Iterator<T>
}
class Collection<T> : Iterable<T> {
    val size: Int
    fun isEmpty(): Boolean
    fun contains(item: T): Boolean
    fun add(item: T): Boolean
}
class Set<T> : Collection<T>
class List<T> : Collection<T> {
    fun get(): T
    fun removeAt(): T
    fun removeFirst(): T
    fun removeLast(): T
    fun removeFirstOrNull(): T
    fun removeLastOrNull(): T
    fun subList(): List<T>
    fun indexOf(item: T): Int
}
class ArrayDeque<T> : List<T> {
    fun poll(): T
    fun peek(): T
    fun pop(): T
}
class __Array<T> : Iterable<T> {
    val size: Int
    fun get(): T
}
class Sequence<T> : Iterable<T> {
    fun filter(test: (T) -> Boolean): Sequence<T>
    fun filterNot(test: (T) -> Boolean): Sequence<T>
    fun takeWhile(test: (T) -> Boolean): Sequence<T>
    fun dropWhile(test: (T) -> Boolean): Sequence<T>
    fun <R> map(change: (T) -> R): Sequence<R>
    fun <R> mapNotNull(change: (T) -> R): Sequence<R>
}
typealias Deque<T> = ArrayDeque<T>
typealias Queue<T> = ArrayDeque<T>
typealias LinkedList<T> = ArrayDeque<T>
typealias ConcurrentLinkedQueue<T> = ArrayDeque<T>
typealias CopyOnWriteArrayList<T> = List<T>
typealias TreeSet<T> = Set<T>
typealias Array<T> = __Array<T>
typealias MutableIterator<T> = Iterator<T>
typealias MutableIterable<T> = Iterable<T>
typealias MutableCollection<T> = Collection<T>
typealias MutableList<T> = List<T>
typealias ArrayList<T> = List<T>
typealias MutableSet<T> = Set<T>
typealias HashSet<T> = Set<T>
typealias LinkedHashSet<T> = Set<T>
fun <T> listOf(vararg items: T): List<T>
fun <T> listOfNotNull(vararg items: T): List<T>
fun <T> mutableListOf(vararg items: T): List<T>
fun <T> arrayListOf(vararg items: T): List<T>
fun <T> setOf(vararg items: T): Set<T>
fun <T> mutableSetOf(vararg items: T): Set<T>
fun <T> hashSetOf(vararg items: T): Set<T>
fun <T> linkedSetOf(vararg items: T): Set<T>
fun <T> arrayOf(vararg items: T): Array<T>
fun <T> sequenceOf(vararg items: T): Sequence<T>
fun <T> emptyList(): List<T>
fun <T> emptySet(): Set<T>
fun <T> buildList(block: List<T>.() -> Unit): List<T>
fun <T> generateSequence(first: T, next: (T) -> T): Sequence<T>

fun <T> Iterable<T>.first(test: (T) -> Boolean = null): T
fun <T> Iterable<T>.last(test: (T) -> Boolean = null): T
fun <T> Iterable<T>.single(test: (T) -> Boolean = null): T
fun <T> Iterable<T>.firstOrNull(test: (T) -> Boolean = null): T
fun <T> Iterable<T>.lastOrNull(test: (T) -> Boolean = null): T
fun <T> Iterable<T>.singleOrNull(test: (T) -> Boolean = null): T
fun <T> Iterable<T>.find(test: (T) -> Boolean = null): T
fun <T> Iterable<T>.findLast(test: (T) -> Boolean = null): T
fun <T> Iterable<T>.getOrNull(): T
fun <T> Iterable<T>.getOrElse(): T
fun <T> Iterable<T>.elementAt(): T
fun <T> Iterable<T>.random(): T
fun <T> Iterable<T>.minBy(key: (T) -> Any): T
fun <T> Iterable<T>.maxBy(key: (T) -> Any): T
fun <T> Iterable<T>.minByOrNull(key: (T) -> Any): T
fun <T> Iterable<T>.maxByOrNull(key: (T) -> Any): T
fun <T> Iterable<T>.any(test: (T) -> Boolean = null): Boolean
fun <T> Iterable<T>.all(test: (T) -> Boolean = null): Boolean
fun <T> Iterable<T>.none(test: (T) -> Boolean = null): Boolean
fun <T> Iterable<T>.removeAll(test: (T) -> Boolean = null): Boolean
fun <T> Iterable<T>.removeIf(test: (T) -> Boolean = null): Boolean
fun <T> Iterable<T>.retainAll(test: (T) -> Boolean = null): Boolean
fun <T> Iterable<T>.count(test: (T) -> Boolean = null): Int
fun <T> Iterable<T>.indexOfFirst(test: (T) -> Boolean = null): Int
fun <T> Iterable<T>.indexOfLast(test: (T) -> Boolean = null): Int
fun <T> Iterable<T>.filter(test: (T) -> Boolean): List<T>
fun <T> Iterable<T>.filterNot(test: (T) -> Boolean): List<T>
fun <T> Iterable<T>.takeWhile(test: (T) -> Boolean): List<T>
fun <T> Iterable<T>.dropWhile(test: (T) -> Boolean): List<T>
fun <T> Iterable<T>.takeLastWhile(test: (T) -> Boolean): List<T>
fun <T> Iterable<T>.dropLastWhile(test: (T) -> Boolean): List<T>
fun <T> Iterable<T>.sortedBy(key: (T) -> Any): List<T>
fun <T> Iterable<T>.sortedByDescending(key: (T) -> Any): List<T>
fun <T> Iterable<T>.sortBy(key: (T) -> Any): List<T>
fun <T> Iterable<T>.distinctBy(key: (T) -> Any): List<T>
fun <T> Iterable<T>.onEach(key: (T) -> Any): List<T>
fun <T> Iterable<T>.toList(): List<T>
fun <T> Iterable<T>.toMutableList(): List<T>
fun <T> Iterable<T>.filterNotNull(): List<T>
fun <T> Iterable<T>.distinct(): List<T>
fun <T> Iterable<T>.reversed(): List<T>
fun <T> Iterable<T>.asReversed(): List<T>
fun <T> Iterable<T>.sorted(): List<T>
fun <T> Iterable<T>.sortedWith(): List<T>
fun <T> Iterable<T>.take(): List<T>
fun <T> Iterable<T>.takeLast(): List<T>
fun <T> Iterable<T>.drop(): List<T>
fun <T> Iterable<T>.dropLast(): List<T>
fun <T> Iterable<T>.orEmpty(): List<T>
fun <T> Iterable<T>.plus(): List<T>
fun <T> Iterable<T>.minus(): List<T>
fun <T> Iterable<T>.toSet(): Set<T>
fun <T> Iterable<T>.toMutableSet(): Set<T>
fun <T> Iterable<T>.toTypedArray(): Array<T>
fun <T> Iterable<T>.asSequence(): Sequence<T>
fun <T> Iterable<T>.withIndex(): List<IndexedValue<T>>
fun <T> Iterable<T>.partition(test: (T) -> Boolean): Pair<List<T>, List<T>>
fun <T> Iterable<T>.forEach(visit: (T) -> Unit)
fun <T> Iterable<T>.forEachIndexed(visit: (Int, T) -> Unit)
fun <T> Iterable<T>.joinToString(
    separator: CharSequence = "",
    prefix: CharSequence = "",
    postfix: CharSequence = "",
    transform: (T) -> Any = null,
): String
fun <T> Iterable<Iterable<T>>.flatten(): List<T>
fun <R> Iterable<Any>.filterIsInstance(): List<R>
fun <T, R> Iterable<T>.map(change: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapNotNull(change: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapIndexed(change: (Int, T) -> R): List<R>
fun <T, R> Iterable<T>.flatMap(change: (T) -> Iterable<R>): List<R>
fun <T, R> Iterable<T>.sumOf(value: (T) -> R): R
fun <T, R> Iterable<T>.maxOf(value: (T) -> R): R
fun <T, R> Iterable<T>.minOf(value: (T) -> R): R
fun <T, R> Iterable<T>.maxOfOrNull(value: (T) -> R): R
fun <T, R> Iterable<T>.minOfOrNull(value: (T) -> R): R
fun <T, R> Iterable<T>.firstNotNullOf(value: (T) -> R): R
fun <T, R> Iterable<T>.firstNotNullOfOrNull(value: (T) -> R): R
fun <T, R> Iterable<T>.fold(first: R, fold: (R, T) -> R): R
fun <T, R> Iterable<T>.zip(other: Iterable<R>): List<Pair<T, R>>
fun <T, K> Iterable<T>.groupBy(key: (T) -> K): Map<K, List<T>>
fun <T, K> Iterable<T>.associateBy(key: (T) -> K): Map<K, T>
fun <T, V> Iterable<T>.associateWith(value: (T) -> V): Map<T, V>
fun <T, K, V> Iterable<T>.associate(entry: (T) -> Pair<K, V>): Map<K, V>

class __Entry<K, V>(val key: K, val value: V)
class Map<K, V> : Iterable<__Entry<K, V>> {
    val keys: Set<K>
    val values: Collection<V>
    val entries: Set<__Entry<K, V>>
    fun get(): V
    fun getValue(): V
    fun getOrPut(): V
    fun getOrElse(): V
    fun getOrDefault(): V
    fun put(): V
    fun remove(): V
    fun toMap(): Map<K, V>
    fun toMutableMap(): Map<K, V>
    fun plus(): Map<K, V>
    fun minus(): Map<K, V>
    fun orEmpty(): Map<K, V>
    fun filter(test: (__Entry<K, V>) -> Boolean): Map<K, V>
    fun filterNot(test: (__Entry<K, V>) -> Boolean): Map<K, V>
    fun filterKeys(test: (K) -> Boolean): Map<K, V>
    fun filterValues(test: (V) -> Boolean): Map<K, V>
    fun <R> mapValues(change: (__Entry<K, V>) -> R): Map<K, R>
}
typealias TreeMap<K, V> = Map<K, V>
typealias ConcurrentHashMap<K, V> = Map<K, V>
typealias IdentityHashMap<K, V> = Map<K, V>
typealias WeakHashMap<K, V> = Map<K, V>
typealias MutableMap<K, V> = Map<K, V>
typealias HashMap<K, V> = Map<K, V>
typealias LinkedHashMap<K, V> = Map<K, V>
fun <K, V> mapOf(vararg entries: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(vararg entries: Pair<K, V>): Map<K, V>
fun <K, V> hashMapOf(vararg entries: Pair<K, V>): Map<K, V>
fun <K, V> linkedMapOf(vararg entries: Pair<K, V>): Map<K, V>
fun <K, V> emptyMap(vararg entries: Pair<K, V>): Map<K, V>
