//! Which overload or extension a call runs, and how Java and Kotlin reach each other.

use crate::check;

#[test]
fn csharp_overloads_go_by_numbers_nulls_and_type_arguments() {
    check(
        r#"
=== Pen.cs
public class Pen {
    public void Write(int value) {}
    public void Write(int? value) {}
    public void Write(long value) {}
    public void Write(decimal value) {}
    public void Write(object value) {}
    public void Log<T>(T value) {}
    public void Log(params object[] values) {}
    public static T Read<T>(string text) => default(T);
    public static object Read(string text) => null;
    private static void Dip(Pen pen) {}
    public static void Dip(object thing) {}
}
=== Desk.cs
class Desk {
    void Work(Pen pen, int count, int? maybe, short small, object[] many) {
        pen.Write(count); // => Write=Pen.cs:Pen.Write
        pen.Write(maybe); // => Write=Pen.cs:Pen.Write#2
        pen.Write(maybe.Value); // => Write=Pen.cs:Pen.Write
        pen.Write(small); // => Write=Pen.cs:Pen.Write
        pen.Write(count + 1L); // => Write=Pen.cs:Pen.Write#3
        pen.Write(1.5m); // => Write=Pen.cs:Pen.Write#4
        pen.Write("a" + count); // => Write=Pen.cs:Pen.Write#5
        pen.Log(count); // => Log=Pen.cs:Pen.Log
        pen.Log(many); // => Log=Pen.cs:Pen.Log#2
        Pen.Read<int>("1"); // => Read=Pen.cs:Pen.Read
        Pen.Read("1"); // => Read=Pen.cs:Pen.Read#2
        Pen.Dip(pen); // => Dip=Pen.cs:Pen.Dip#2
    }
}
"#,
    );
}

#[test]
fn a_csharp_member_comes_before_an_extension_only_if_it_takes_the_call() {
    check(
        r#"
=== Shelf.cs
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq.Expressions;
class Book { public void Open() {} }
static class Lists {
    public static int IndexOf<T>(this IEnumerable<T> items, Func<T, bool> test) => 0;
}
class Shelf : IEnumerable {
    Dictionary<string, Book> byTitle;
    public IEnumerator<Book> GetEnumerator() => null;
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator(); // => GetEnumerator=Shelf.cs:Shelf.GetEnumerator
    void Plan(Expression<Action<Book>> step) {}
    void Sort(List<Book> books, Book book) {
        books.IndexOf(book); // => IndexOf:Standard
        books.IndexOf(it => true); // => IndexOf=Shelf.cs:Lists.IndexOf
        if (byTitle.TryGetValue("a", out var found)) found.Open(); // => Open=Shelf.cs:Book.Open
        Plan(it => it.Open()); // => Open=Shelf.cs:Book.Open
    }
}
"#,
    );
}

#[test]
fn a_using_inside_a_namespace_starts_from_there() {
    check(
        r#"
=== Results.cs
namespace Forms.Results;
class Verdict {}
=== Form.cs
namespace Forms;
using Results;
class Form { Verdict last; } // => Verdict=Results.cs:Verdict
"#,
    );
}

#[test]
fn a_csharp_attribute_leaves_out_its_suffix() {
    check(
        r#"
=== Marks.cs
namespace Ledger;
class AuditedAttribute : System.Attribute {}
class Audited {}
=== Account.cs
namespace Ledger;
class Account {
    [Audited] Audited first; // => Audited=Marks.cs:AuditedAttribute Audited=Marks.cs:Audited
    [Ledger.Audited] int second; // => Audited=Marks.cs:AuditedAttribute
}
"#,
    );
}

#[test]
fn a_kotlin_call_passes_over_what_cannot_take_it() {
    check(
        r#"
=== Bits.kt
import okio.Buffer
infix fun Int.and(mask: Long): Long = 0L
fun Buffer.drain() {}
class Tag { fun show() {} }
class Label { var text = "" }
fun label(block: Label.() -> Unit) {}
class Card(val tags: List<Tag>, val byName: Map<String, Tag>) {
    fun name(name: String) = name(name, true) // => name=Bits.kt:Card.name#2
    fun name(name: String, isShort: Boolean) {}
    fun find(key: String) = find(key, 1) // => find=Bits.kt:Card.Companion.find
    fun put(tag: Tag) {}
    fun put(text: String?) {}
    fun work(bits: Int) {
        bits and 7 // => and:Standard
        bits and 7L // => and=Bits.kt:and
        put(null) // => put=Bits.kt:Card.put#2
        Buffer().drain() // => drain=Bits.kt:drain
        tags.filterNot { true }.lastOrNull()?.show() // => show=Bits.kt:Tag.show
        for ((_, tag) in byName) tag.show() // => show=Bits.kt:Tag.show
        label { this.text = "a" } // => text=Bits.kt:Label.text
    }
    companion object {
        fun find(key: String, depth: Int) {}
    }
}
"#,
    );
}

#[test]
fn an_extension_of_a_library_type_is_only_guessed() {
    check(
        r#"
=== Io.kt
import java.io.Closeable
import okio.Source
fun Closeable.closeQuietly() {}
fun finish(source: Source) {
    source.closeQuietly() // => closeQuietly~Io.kt:closeQuietly
}
"#,
    );
}

#[test]
fn java_and_kotlin_spell_each_others_members() {
    check(
        r#"
=== gym/Locker.java
package gym;
public class Locker {
    private Member owner;
    public Member getOwner() { return owner; }
    public void setOwner(Member owner) {}
}
=== gym/Desk.kt
package gym
class Member(var nickname: String, val isNew: Boolean) {
    fun pay(amount: Long) {}
    fun pay(amount: Double) {}
    companion object {
        @JvmStatic @JvmName("of") fun parse(text: String) = Member(text, true)
    }
}
object Rules {
    fun check() {}
}
fun Member.greet() {}
fun lend(locker: Locker, member: Member) {
    locker.owner.greet() // => owner=gym/Locker.java:Locker.getOwner greet=gym/Desk.kt:greet
    locker.owner = member // => owner=gym/Locker.java:Locker.setOwner
}
=== gym/Keys.kt
@file:JvmName("Keyring")
package gym
val spare = 1
=== gym/Door.java
package gym;
class Door {
    void open(Member member) {
        member.setNickname(member.getNickname()); // => setNickname=gym/Desk.kt:Member.nickname getNickname=gym/Desk.kt:Member.nickname
        member.isNew(); // => isNew=gym/Desk.kt:Member.isNew
        member.pay(1); // => pay=gym/Desk.kt:Member.pay
        member.pay(1.5); // => pay=gym/Desk.kt:Member.pay#2
        Member.of("a"); // => of=gym/Desk.kt:Member.Companion.parse
        Rules.INSTANCE.check(); // => check=gym/Desk.kt:Rules.check
        DeskKt.greet(member); // => greet=gym/Desk.kt:greet
        Keyring.getSpare(); // => getSpare=gym/Keys.kt:spare
    }
}
"#,
    );
}

#[test]
fn a_sign_and_the_size_of_a_number_choose_the_overload() {
    check(
        r#"
=== A.java
class A {
    static final byte MOST = 1;
    void put(int value) {}
    void put(char value) {}
    void run(char letter, Integer boxed) {
        put(letter); // => put=A.java:A.put#2
        put(-letter); // => put=A.java:A.put
        put(-boxed); // => put=A.java:A.put
        byte least = -MOST, one = -1;
    }
}
=== A.cs
class A {
    void Put(int value) {}
    void Put(long value) {}
    void Run() {
        Put(1_000_000_000); // => Put=A.cs:A.Put
        Put(5_000_000_000); // => Put=A.cs:A.Put#2
    }
}
=== b.kt
package b
fun put(value: Int) {}
fun put(value: Long) {}
fun run() {
    put(1_000_000_000) // => put=b.kt:put
    put(3_000_000_000) // => put=b.kt:put#2
}
=== c.cpp
void put(int value) {}
void put(double value) {}
void run() {
  put(1e-5); // => put=c.cpp:put#2
  put(0x1e); // => put=c.cpp:put
}
"#,
    );
}

#[test]
fn a_cpp_string_is_no_character() {
    check(
        r#"
=== a.cpp
#include <string>
typedef char Letter;
void text(char c) {}
void text(const std::string& s) {}
void raw(const char c) {}
void raw(const char* s) {}
void bare(char) {}
void bare(int) {}
void bare(const char[]) {}
void both(const std::string& s) {}
void both(const char* s) {}
void aliased(Letter c) {}
void aliased(const std::string& s) {}
void run() {
  text("a"); // => text=a.cpp:text#2
  text('a'); // => text=a.cpp:text
  raw("a" "b"); // => raw=a.cpp:raw#2
  bare("a"); // => bare=a.cpp:bare#3
  both("a"); // => both=a.cpp:both#2
  both(L"a"); // => both:Ambiguous
  aliased("a"); // => aliased:Ambiguous
}
"#,
    );
}

#[test]
fn a_unary_operator_gives_what_it_declares() {
    check(
        r#"
=== A.cs
class Debt { public void Pay() {} }
class Sum {
    public static Debt operator -(Sum sum) { return new Debt(); }
    public static Sum operator -(Sum one, Sum other) { return one; }
    public static Debt operator !(Sum sum) { return new Debt(); }
}
class A {
    void Put(int value) {}
    void Put(char value) {}
    void Put(bool value) {}
    void Put(long value) {}
    void Owe(Debt debt) {}
    void Run(Sum sum, char letter, int count, uint size, bool flag, Library.Thing thing) {
        Owe(-sum);
        Owe(!sum);
        (-sum).Pay(); // => Pay=A.cs:Debt.Pay
        Put(-letter); // => Put=A.cs:A.Put
        Put(-count); // => Put=A.cs:A.Put
        Put(-size); // => Put=A.cs:A.Put#4
        Put(!flag); // => Put=A.cs:A.Put#3
        Put(!thing.IsOn); // => Put=A.cs:A.Put#3
    }
}
=== b.kt
package b
class Debt {
    fun pay() {}
}
class Sum {
    operator fun unaryMinus(): Debt = Debt()
    fun isDue(): Boolean = true
}
operator fun Sum.not(): Debt = Debt()
fun owe(debt: Debt) {}
fun put(value: Int) {}
fun put(value: Boolean) {}
fun run(sum: Sum, count: Int) {
    owe(-sum)
    owe(!sum)
    val debt = -sum
    debt.pay() // => pay=b.kt:Debt.pay
    put(-count) // => put=b.kt:put
    put(!sum.isDue()) // => put=b.kt:put#2 isDue=b.kt:Sum.isDue
}
"#,
    );
}
