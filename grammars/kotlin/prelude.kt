// The parts of the standard library through which a program's own types travel, or which tell overloads apart.

class Any {
    fun toString(): String
    fun hashCode(): Int
    fun equals(other: Any): Boolean
}
class Unit
class Boolean
class Char
class Byte
class Double
class Long
class Int : Long
class CharSequence
class String : CharSequence
class Lazy<T> {
    fun getValue(): T
}

fun <T> lazy(make: () -> T): Lazy<T>
fun <T, R> T.let(block: (T) -> R): R
fun <T, R> T.run(block: T.() -> R): R
fun <T, R> T.use(block: (T) -> R): R
fun <T> T.also(block: (T) -> Unit): T
fun <T> T.apply(block: T.() -> Unit): T
fun <T> T.takeIf(test: (T) -> Boolean): T
fun <T, R> with(receiver: T, block: T.() -> R): R
fun <T> requireNotNull(value: T): T
fun <T> checkNotNull(value: T): T

class List<T> {
    val __item: T
    val size: Int
    fun get(): T
    fun first(): T
    fun last(): T
    fun single(): T
    fun removeAt(): T
    fun firstOrNull(): T
    fun lastOrNull(): T
    fun toList(): List<T>
    fun toMutableList(): List<T>
    fun asSequence(): List<T>
    fun find(test: (T) -> Boolean): T
    fun filter(test: (T) -> Boolean): List<T>
    fun any(test: (T) -> Boolean): Boolean
    fun all(test: (T) -> Boolean): Boolean
    fun sortedBy(key: (T) -> Any): List<T>
    fun sumOf(value: (T) -> Any): Int
    fun forEach(visit: (T) -> Unit)
    fun <R> map(change: (T) -> R): List<R>
    fun <R> mapNotNull(change: (T) -> R): List<R>
    fun <R> flatMap(change: (T) -> List<R>): List<R>
}
typealias MutableList<T> = List<T>
typealias ArrayList<T> = List<T>
typealias Array<T> = List<T>
typealias Set<T> = List<T>
typealias MutableSet<T> = List<T>
typealias Collection<T> = List<T>
typealias Iterable<T> = List<T>
typealias Sequence<T> = List<T>
fun <T> listOf(vararg items: T): List<T>
fun <T> mutableListOf(vararg items: T): List<T>
fun <T> setOf(vararg items: T): List<T>
fun <T> mutableSetOf(vararg items: T): List<T>
fun <T> arrayOf(vararg items: T): List<T>

class Map<K, V> {
    val keys: List<K>
    val values: List<V>
    fun get(): V
    fun getValue(): V
    fun getOrPut(): V
    fun remove(): V
}
typealias MutableMap<K, V> = Map<K, V>
typealias HashMap<K, V> = Map<K, V>
fun <K, V> mutableMapOf(): Map<K, V>
