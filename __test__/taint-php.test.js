import { test } from "vitest";
import { expectMarkedSinks } from "./marked-sinks.js";

test("plain PHP and Laravel", () =>
  expectMarkedSinks(String.raw`
=== composer.json
{"autoload": {"psr-4": {"App\\": "app/"}}}
=== app/Users.php
<?php
namespace App;
class Users {
    public function __construct(private \PDO $db, private string $order = "id") {}
    public function find($name, int $page) {
        $this->db->prepare("SELECT ? OFFSET $page")->execute([$name]);
        $this->db->query("SELECT " . $this->db->quote($name));
        return $this->db->query("CALL f('{$name}')"); // <- sql
    }
    public function all() {
        return $this->db->query(sprintf("SELECT 1 ORDER BY %s", $this->order)); // <- sql
    }
    public function system($text) {}
}
=== index.php
<?php
use App\Users;
$name = trim($_GET['name'] ?? '');
$users = new Users(new PDO("x"), $_COOKIE['order']);
$users->find($name, $_GET['page']);
$users->all();
$users->system($name);
system("ping $name"); // <- shell
system("ping " . escapeshellarg($name) . (int) $name);
$out = ${"`"}ls $name${"`"}; // <- shell
include "pages/" . $name; // <- eval
readfile("/data/" . basename($name));
move_uploaded_file($_FILES['a']['tmp_name'], "/data/a");
move_uploaded_file($_FILES['a']['tmp_name'], "/data/" . $_FILES['a']['name']); // <- path
curl_setopt($curl, CURLOPT_URL, $name); // <- url
curl_setopt($curl, CURLOPT_POSTFIELDS, $name);
echo "<p>", htmlspecialchars($name), $_SERVER['REQUEST_METHOD'];
echo "<p>", $_SERVER['REQUEST_URI']; // <- html
function own() { eval($name); }
function shared() { global $name; eval($name); } // <- eval
if (is_numeric($_POST['id'])) { eval($_POST['id']); }
eval($_POST['id']); // <- eval
$mode = $_GET['mode'];
if (!in_array($mode, ['a', 'b'])) { die("no"); }
eval($mode);
$ending = $_GET['ending'];
if (strtolower($ending) === 'png') { unlink("a." . $ending); }
$escaped = mysqli_real_escape_string($link, $name);
mysqli_query($link, "SELECT '$escaped'");
mysqli_query($link, "SELECT $escaped"); // <- sql
?>
<p><?= $name ?></p> <- html
<p><?= htmlentities($name) ?></p>
=== routes/web.php
<?php
use App\Reports;
use Illuminate\Support\Facades\Route;
Route::get('/reports/{kind}', [Reports::class, 'show']);
=== app/Reports.php
<?php
namespace App;
use Illuminate\Http\Request;
use Illuminate\Support\Facades\DB;
class Reports {
    public function show(Request $request, $kind) {
        DB::select("CALL " . $kind); // <- sql
        DB::select("CALL ?", [$kind]);
        DB::table('a')->where('a', $request->input('a'))->select($kind);
        DB::table('a')->orderByRaw($request->input('order')); // <- sql
    }
}
`));
