// The parts of the standard library through which a program's own types travel.
namespace std {

template <class T> struct unique_ptr { T operator->(); T operator*(); T get(); T release(); };
template <class T> struct shared_ptr : unique_ptr<T> {};
template <class T> struct weak_ptr { shared_ptr<T> lock(); };
template <class T> struct optional : unique_ptr<T> { T value(); T value_or(); };
template <class T> unique_ptr<T> make_unique();
template <class T> shared_ptr<T> make_shared();
template <class T> shared_ptr<T> static_pointer_cast();
template <class T> shared_ptr<T> dynamic_pointer_cast();
template <class T> T move(T value);
template <class T> T forward(T value);

template <class A, class B> struct pair { A first; B second; };
template <class T> struct __iterator { T operator->(); T operator*(); };
template <class T> struct vector {
  using iterator = __iterator<T>;
  using const_iterator = __iterator<T>;
  T __item;
  T operator[]();
  T at();
  T front();
  T back();
  T top();
  T emplace_back();
  iterator begin();
  iterator find();
};
template <class T> struct array : vector<T> {};
template <class T> struct span : vector<T> {};
template <class T> struct list : vector<T> {};
template <class T> struct deque : vector<T> {};
template <class T> struct queue : vector<T> {};
template <class T> struct stack : vector<T> {};
template <class T> struct set : vector<T> {};
template <class T> struct unordered_set : vector<T> {};
template <class K, class V> struct map {
  using iterator = __iterator<pair<K, V>>;
  using const_iterator = __iterator<pair<K, V>>;
  pair<K, V> __item;
  V operator[]();
  V at();
  iterator begin();
  iterator find();
};
template <class K, class V> struct unordered_map : map<K, V> {};

}
