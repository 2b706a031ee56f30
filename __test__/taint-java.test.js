import { test } from "vitest";
import { expectMarkedSinks } from "./marked-sinks.js";

test("Spring and servlets: fields, builders and interfaces", () =>
  expectMarkedSinks(`
=== pom.xml
<project></project>
=== src/main/java/shop/Users.java
package shop;
public interface Users { void find(String name, long id) throws Exception; }
=== src/main/java/shop/SqlUsers.java
package shop;
import java.sql.*;
public class SqlUsers implements Users {
  private Connection connection;
  public void find(String name, long id) throws Exception {
    PreparedStatement bound = connection.prepareStatement("SELECT ? " + id);
    bound.setString(1, name);
    bound.executeQuery();
    StringBuilder sql = new StringBuilder();
    sql.append("CALL f('").append(name).append("')");
    try (Statement statement = connection.createStatement()) {
      statement.executeQuery(sql.toString()); // <- sql
    }
  }
}
=== src/main/java/shop/Job.java
package shop;
public class Job {
  private String line;
  private String folder = "/tmp";
  private Integer tries;
  public Job(String text) { line = text; }
  public String getLine() { return line; }
  public String getFolder() { return this.folder; }
  public Integer getTries() { return tries; }
  void start() throws Exception { run(); }
  private void run() throws Exception {
    Runtime.getRuntime().exec(line); // <- shell
  }
  void exec(String text) {}
}
=== src/main/java/shop/Web.java
package shop;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.File;
import java.io.FileInputStream;
import java.net.URL;
import java.util.*;
import javax.script.ScriptEngine;
import org.springframework.web.bind.annotation.*;
import org.springframework.web.util.HtmlUtils;
@RestController
public class Web {
  private static final Set<String> KNOWN = Set.of("a");
  private Users users;
  private ScriptEngine engine;
  record Pair(String given, String fixed) {}
  @GetMapping("/a")
  public void find(@RequestParam String name, @RequestParam long id, String bare) throws Exception {
    users.find(name, id);
    Job job = new Job(name);
    job.start();
    job.exec(name);
    engine.eval(job.getFolder());
    engine.eval(bare); // <- eval
    Pair pair = new Pair(name, "1");
    engine.eval(pair.given()); // <- eval
    engine.eval(pair.fixed());
    new ProcessBuilder("ls", name);
    new ProcessBuilder(Arrays.asList("sh", "-c", "ls " + name)); // <- shell
    Map<String, String> map = new HashMap<>();
    map.put("a", name);
    map.put("b", "1");
    engine.eval(map.get("a")); // <- eval
    engine.eval(map.get("b"));
    if (java.util.regex.Pattern.compile("[a-z]+").matcher(name).matches()) engine.eval(name);
    if (!KNOWN.contains(name)) throw new IllegalArgumentException();
    engine.eval(name);
  }
  @PostMapping("/b")
  public void add(@RequestBody Job job) throws Exception {
    engine.eval("a" + job.getTries());
    new FileInputStream(new File("/data", job.getLine())); // <- path
    new URL(job.getLine()).openStream(); // <- url
    new URL(String.format("https://example.com/%s", job.getLine())).openStream();
  }
  public void page(HttpServletRequest request, HttpServletResponse response) throws Exception {
    String name = request.getParameter("name");
    response.getWriter().println("<p>" + name); // <- html
    response.getWriter().println("<p>" + HtmlUtils.htmlEscape(name) + Integer.parseInt(name));
    System.out.println(request.getParameter("name"));
  }
  public static void main(String[] args) throws Exception {
    Runtime.getRuntime().exec(args[0]); // <- shell
  }
}
`));
