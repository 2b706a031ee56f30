// What indexing and ranging give for the built-in containers.
package builtin

type __basic interface{}

type __slice[T any] interface {
	__index() T
	__range() (__basic, T)
}

type __map[K any, V any] interface {
	__index() V
	__range() (K, V)
}

type __channel[T any] interface {
	__index() T
	__range() (T, __basic)
}
