//! SQL, Protobuf and Terraform, which have names and no calls to follow.

use crate::check;

#[test]
fn a_column_belongs_to_a_table_of_its_query() {
    check(
        r#"
=== db/schema.sql
CREATE TYPE mood AS ENUM ('a');
CREATE TABLE IF NOT EXISTS public.users (id serial PRIMARY KEY, "name" text, feels mood); -- => mood=db/schema.sql:mood
CREATE TABLE shop.orders (
  id int,
  user_id int REFERENCES users (id) ON DELETE CASCADE, -- => users=db/schema.sql:users id=db/schema.sql:users.id
  CONSTRAINT c FOREIGN KEY (user_id) REFERENCES users (id) -- => user_id=db/schema.sql:shop.orders.user_id users=db/schema.sql:users id=db/schema.sql:users.id
);
ALTER TABLE users ADD COLUMN email text; -- => users=db/schema.sql:users
CREATE INDEX by_name ON users (name); -- => users=db/schema.sql:users name=db/schema.sql:users.name
CREATE FUNCTION touch() RETURNS trigger AS $$
BEGIN
  IF NEW.id > 0 THEN UPDATE users SET email = '' WHERE id = 1; END IF; -- => id:UnknownReceiver users=db/schema.sql:users email=db/schema.sql:users.email id=db/schema.sql:users.id
  RETURN NEW;
END; $$ LANGUAGE plpgsql;
CREATE TRIGGER touch BEFORE UPDATE ON users FOR EACH ROW EXECUTE FUNCTION touch(); -- => users=db/schema.sql:users touch=db/schema.sql:touch
=== db/report.sql
CREATE VIEW report AS SELECT u.id, o.id, email FROM users u JOIN shop.orders AS o ON o.user_id = u.id; -- => id=db/schema.sql:users.id id=db/schema.sql:shop.orders.id email=db/schema.sql:users.email users=db/schema.sql:users orders=db/schema.sql:shop.orders user_id=db/schema.sql:shop.orders.user_id
WITH users AS (SELECT id FROM shop.orders) SELECT id FROM users; -- => id=db/schema.sql:shop.orders.id orders=db/schema.sql:shop.orders id:UnknownReceiver
INSERT INTO users (id) SELECT id FROM shop.orders RETURNING email; -- => users=db/schema.sql:users id=db/schema.sql:users.id id=db/schema.sql:shop.orders.id orders=db/schema.sql:shop.orders email=db/schema.sql:users.email
DELETE FROM users WHERE id IN (SELECT user_id FROM shop.orders); -- users -- => users=db/schema.sql:users id=db/schema.sql:users.id user_id=db/schema.sql:shop.orders.user_id orders=db/schema.sql:shop.orders
SELECT extract(year FROM feels), 'users' FROM users, report; -- => feels=db/schema.sql:users.feels users=db/schema.sql:users report=db/report.sql:report
"#,
    );
}

#[test]
fn a_message_is_found_by_its_package() {
    check(
        r#"
=== api/money.proto
syntax = "proto3";
package shop.v1;
message Money { enum Unit { EUR = 0; } Unit unit = 1; } // => Unit=api/money.proto:Money.Unit
=== api/other.proto
package other;
message Money {}
=== api/till.proto
package shop.v1;
import "api/money.proto"; // => api/money.proto=api/money.proto:
import "google/protobuf/empty.proto";
message Bill { Money total = 1; map<string, Money.Unit> units = 2; .other.Money foreign = 3; } // => Money=api/money.proto:Money Unit=api/money.proto:Money.Unit Money=api/other.proto:Money
service Till { rpc Ring(Bill) returns (google.protobuf.Empty); } // => Bill=api/till.proto:Bill
"#,
    );
}

#[test]
fn an_address_holds_in_its_folder() {
    check(
        r#"
=== net/main.tf
variable "cidr" {}
resource "aws_vpc" "main" { cidr_block = var.cidr } # => cidr=net/main.tf:var.cidr
output "id" { value = aws_vpc.main.id } # => main=net/main.tf:aws_vpc.main
=== vars.tf
variable "cidr" {}
locals { name = "a-${var.cidr}" } # => cidr=vars.tf:var.cidr
data "aws_ami" "base" {}
=== main.tf
module "net" {
  source = "./net" # => ./net=net/main.tf:
  cidr = var.cidr # => cidr=net/main.tf:var.cidr cidr=vars.tf:var.cidr
}
module "far" {
  source = "hashicorp/far/aws"
  cidr = local.name # => name=vars.tf:local.name
}
resource "aws_instance" "web" {
  ami = data.aws_ami.base.id # => base=vars.tf:data.aws_ami.base
  vpc = module.net.id # => net=main.tf:module.net id=net/main.tf:output.id
  all = [module.net[0].id, module.net[*].id, module.far.id] # => net=main.tf:module.net id=net/main.tf:output.id far=main.tf:module.far
}
=== prod.tfvars
cidr = "a" # => cidr=vars.tf:var.cidr
"#,
    );
}
