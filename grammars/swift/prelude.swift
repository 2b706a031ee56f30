// The parts of the standard library through which a program's own types travel, or which tell overloads apart.

struct Bool {}
struct String {}
struct Double {}
struct Int: Double {}

struct Array<Element> {
    var __item: Element
    var first: Element
    var last: Element
    var count: Int
    subscript() -> Element {}
    func removeFirst() -> Element {}
    func removeLast() -> Element {}
    func popLast() -> Element {}
    func reversed() -> [Element] {}
    func enumerated() -> [(Int, Element)] {}
    func first(where test: (Element) -> Bool) -> Element {}
    func contains(where test: (Element) -> Bool) -> Bool {}
    func filter(_ test: (Element) -> Bool) -> [Element] {}
    func sorted(by order: (Element, Element) -> Bool) -> [Element] {}
    func forEach(_ visit: (Element) -> Bool) {}
    func map<R>(_ change: (Element) -> R) -> [R] {}
    func compactMap<R>(_ change: (Element) -> R) -> [R] {}
}
struct Set<Element>: Array<Element> {}

struct Dictionary<Key, Value> {
    var __item: (Key, Value)
    var keys: [Key]
    var values: [Value]
    subscript() -> Value {}
    func removeValue() -> Value {}
}
