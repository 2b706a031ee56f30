//! Elixir: aliases, imports, `use` and numbers of arguments.

use crate::check;

#[test]
fn a_function_is_known_by_its_module_and_its_number_of_arguments() {
    check(
        r#"
=== lib/shop/cart.ex
defmodule Shop.Cart do
  @limit 3
  @type t :: %__MODULE__{}
  defmodule Line do
    def price(line), do: line.price
  end
  @spec total(t, integer) :: integer
  def total(cart, tax \\ 0)
  def total([], _), do: @limit
  def total([line | rest], tax) when tax > 0, do: Line.price(line) + total(rest) # => price=lib/shop/cart.ex:Shop.Cart.Line.price total=lib/shop/cart.ex:Shop.Cart.total
  def add(cart), do: cart
  def add(cart, line), do: cart |> add() |> check # => add=lib/shop/cart.ex:Shop.Cart.add check=lib/shop/cart.ex:Shop.Cart.check
  defp check(cart), do: Enum.map(cart, &Line.price/1) # => price=lib/shop/cart.ex:Shop.Cart.Line.price
end
=== lib/shop/text.ex
defmodule Shop.Text do
  @callback show(term) :: String.t()
  def total(a), do: a
  def pad(a), do: a
  defmacro __using__(_) do
    quote do
      import unquote(__MODULE__), only: [pad: 1] # => pad=lib/shop/text.ex:Shop.Text.pad
      alias Shop.Cart # => Cart=lib/shop/cart.ex:Shop.Cart
      def greet, do: :ok
    end
  end
end
=== lib/shop.ex
defmodule Shop do
  alias Shop.{Cart, Cart.Line} # => Cart=lib/shop/cart.ex:Shop.Cart Line=lib/shop/cart.ex:Shop.Cart.Line
  alias Shop.Text, as: Words # => Text=lib/shop/text.ex:Shop.Text
  import Shop.Text, only: [pad: 1] # => Text=lib/shop/text.ex:Shop.Text pad=lib/shop/text.ex:Shop.Text.pad
  @behaviour Shop.Text
  defdelegate sum(cart), to: Cart, as: :total # => total=lib/shop/cart.ex:Shop.Cart.total
  def show(cart) do
    cart |> Cart.add(1) |> Cart.total() |> Words.total() |> pad() # => add=lib/shop/cart.ex:Shop.Cart.add#2 total=lib/shop/cart.ex:Shop.Cart.total total=lib/shop/text.ex:Shop.Text.total pad=lib/shop/text.ex:Shop.Text.pad
    Line.price(%Cart{}) # => price=lib/shop/cart.ex:Shop.Cart.Line.price
    Shop.Cart.Line.price(1) # => price=lib/shop/cart.ex:Shop.Cart.Line.price
    total(1) # => total:External
    Enum.total(cart) # => total:External
    cart.total(1) # => total:UnknownReceiver
    apply(Cart, :add, [1]) # => add:UnknownReceiver
    Shop.Page.greet() # => greet=lib/shop/text.ex:Shop.Text.__using__.greet
    __MODULE__.sum(&show/1) # => sum=lib/shop.ex:Shop.sum show=lib/shop.ex:Shop.show
  end
end
=== lib/page.ex
defmodule Shop.Page do
  use Shop.Text # => Text=lib/shop/text.ex:Shop.Text
  def run, do: pad(greet()) <> Cart.add(1) # => pad=lib/shop/text.ex:Shop.Text.pad greet=lib/shop/text.ex:Shop.Text.__using__.greet add=lib/shop/cart.ex:Shop.Cart.add
end
defprotocol Size do
  def size(data)
end
defimpl Size, for: Shop.Cart do
  def size(cart), do: Size.size(cart) # => size=lib/page.ex:Size.size
end
"#,
    );
}

#[test]
fn directives_are_lexical_and_what_a_macro_may_import_is_undecided() {
    check(
        r#"
=== lib/math.ex
defmodule Kit.Math do
  def double(n), do: n
  def half(n), do: n
  defp secret(n), do: n
  defguard is_small(n) when n < 3
end
defmodule Other.Math do
  def double(n), do: n
end
=== lib/web.ex
defmodule Kit.Web do
  defmacro __using__(which), do: apply(__MODULE__, which, [])
end
=== lib/kit.ex
defmodule Kit do
  import Kit.Math, except: [half: 1] # => Math=lib/math.ex:Kit.Math half=lib/math.ex:Kit.Math.half
  alias Kit.Math # => Math=lib/math.ex:Kit.Math
  def one(n) when is_small(n) do # => is_small=lib/math.ex:Kit.Math.is_small
    alias Other.Math # => Math=lib/math.ex:Other.Math
    Math.double(double(n)) # => double=lib/math.ex:Other.Math.double double=lib/math.ex:Kit.Math.double
  end
  def two(n) do
    Math.double(secret(n)) # => double=lib/math.ex:Kit.Math.double secret:External
    Math.double(n, n) # => double:NoSuchMember
    if n, do: Math.half(n), else: two(n) # => half=lib/math.ex:Kit.Math.half two=lib/kit.ex:Kit.two
  end
  defmodule Inner do
    def three, do: two(1) # => two:External
  end
end
defmodule Kit.Page do
  use Kit.Web, :view # => Web=lib/web.ex:Kit.Web
  plug :check # => check:UnknownReceiver
  def check(conn, _), do: half(conn) # => half:Unbound
end
"#,
    );
}
