//! In a form, `§` stands for the secret.

use crate::{find, find_in_secret_file, is_secret_file, mask};

const CODE: &[&str] = &[
    "PASSWORD = \"§\"",
    "password\t=\t'§'",
    "export const apiKey =\n  \"§\";",
    "SECRET_KEY = (\r\n    \"§\"\r\n)",
    "SECRET_KEY = (\n    \"§\"\n    \"§\"\n)",
    "String secret = \"§\" +\n  \"§\";",
    "PASSWORD = \\\n  '§'",
    "PASSWORD = r\"§\"",
    "PASSWORD = \"\"\"§\"\"\"",
    "PASSWORD = '''\n§\n'''",
    "string password = @\"§\";",
    "let password = r#\"§\"#;",
    "password := `§`",
    "var password string = \"§\"",
    "const apiKey Key = \"§\"",
    "const apiKey Key=\"§\"",
    "const (\n\tdbPassword  config.Sensitive = \"§\"\n)",
    "var token Hidden[string] = `§`",
    "var user, password string = \"admin\", \"§\"",
    "var user, password Login = \"admin\", \"§\"",
    "const apiKey = Key(\"§\")",
    "let password = Zeroizing::new(\"§\".to_owned());",
    "char *password = (char *)\"§\";",
    "Dim password As Sensitive = \"§\"",
    "DECLARE @password NVARCHAR(50) = N'§';",
    "  v_password CONSTANT VARCHAR2(30) := '§';",
    "  api_key text NOT NULL DEFAULT '§',",
    "Password : constant String := \"§\";",
    "password: Union[str, None] = \"§\"",
    "password: Annotated[Optional[str], Field(min_length=8)] = \"§\"",
    "password: \"Sensitive\" = \"§\"",
    "const password: Brand<string, \"db\"> = \"§\";",
    "const password: (string | null) = \"§\";",
    "let password: std::string::String = \"§\".into();",
    "const PASSWORD: &[u8; 13] = b\"§\";",
    "const password: [*:0]const u8 = \"§\";",
    "var password: String! = \"§\"",
    "if not password: password = \"§\"",
    "connect(\n    host, password=\"§\", user=\"admin\")",
    "def connect(\n    self, password: str = \"§\", user: str = \"admin\"\n):",
    "var jwtKey = []byte(\"§\")",
    "const PASSWORD: &'static str = \"§\";",
    "password: Optional[str] = \"§\"",
    "password: String::from(\"§\"),",
    "private val apiKey: String? = \"§\"",
    "public string Password { get; set; } = \"§\";",
    "std::string password{\"§\"};",
    "const std::string kPassword = R\"(§)\";",
    "user, password := \"admin\", \"§\"",
    "get(url, auth=(\"admin\", \"§\"))",
    "connect(host, password=\"§\", user=\"admin\")",
    "password = settings.get(\"db\", \"§\")",
    "<Map apiKey={\"§\"} />",
    "PASSWORD = (  # rotate\n  \"§\"\n)",
    "API_KEYS = [\"§\"]",
    "MYSQLPASS = /* prod */ \"§\"",
    "// password: §",
    "$password = <<<EOT\n§\nEOT;",
    "#define WIFI_PASSWORD \"§\"",
    "#  define API_TOKEN L\"§\"",
    "const char password[] = \"§\";",
    "char pass[32] PROGMEM = \"§\";",
    "DB_PASSWORD_PROD = \"§\"",
    "STRIPE_SECRET_EUROPE = \"§\"",
    "DB_PASS = \"§\"",
    "pwd = \"§\"",
    "$config['db']['password'] = '§';",
    "define('DB_PASSWORD', '§');",
    "define(\n  'DB_PASSWORD',\n  '§'\n);",
    "const x = process.env.JWT_SECRET || \"§\";",
    "const password = process.env.DB ?? '§';",
    "$x = getenv('DB_PASSWORD') ?: '§';",
    "os.environ.get(\"DB_PASSWORD\", \"§\")",
    "password = os.getenv(\"DB\", \"§\")",
    "config(\"SECRET_KEY\", default=\"§\")",
    "ENV.fetch(\"DB_PASSWORD\") { \"§\" }",
    "env::var(\"API_TOKEN\").unwrap_or(\"§\".into())",
    "props.put(\"password\", \"§\");",
    "source.setPassword(\"§\");",
    "builder().user(\"app\").password(\"§\").build()",
    "connect(user=\"app\", password=\"§\")",
    "{ :password => '§', 'api_key' => '§' }",
    "{\"X-Api-Key\": \"§\"}",
    "if (password === \"§\") {",
    "body = \"{\\\"password\\\": \\\"§\\\"}\"",
    "open(\"Server=db;User Id=app;Password=§;\")",
    "open(\"host=db password=§ user=app\")",
    "get(\"https://x.test/v1?api_key=§&page=2\")",
    "url = \"postgres://app:§@db/x\"",
    "url = f\"postgres://admin:§@{host}/db\"",
    "url = f\"postgres://{env['USER']}:§@{host}:{port}/db\"",
    "url = \"postgres://%(user)s:§@%(host)s/db\" % settings",
    "url = `postgres://${encode(user)}:§@${host}/db`",
    "url = \"postgres://#{user}:§@#{host}/db\"",
    "let url = \"postgres://\\(user):§@\\(host)/db\"",
    "let url = format!(\"postgres://{}:§@{}/db\", user, host);",
    "url := fmt.Sprintf(\"postgres://%s:§@%s/db\", user, host)",
    "$url = \"postgres://$user:§@{$this->host}/db\";",
    "url = \"postgres://\" + user + \":§@\" + host;",
    "$url = 'postgres://' . $user . ':§@' . $host;",
    "url = \"postgres://app:§@/db?host=/run\"",
    "url = \"smtp://ada@x.test:§@mail.x.test\"",
    "sql.Open(\"mysql\", \"app:§@tcp(db)/x\")",
    "headers = {\"Authorization\": \"Bearer §\"}",
    "@Value(\"${db.password:§}\")",
    "env = `\nDB_PASSWORD=§\n`",
];

const CONFIG: &[&str] = &[
    "{\"Db\": \"Server=db;User Id=app;Pwd=§\"}",
    "db: Server=db;Password=§;Pooling=true",
    "<server><password>§</password></server>",
    "<password encrypted=\"no\">\n  §\n</password>",
    "<password><![CDATA[§]]></password>",
    "<db user=\"app\" password=\"§\"/>",
    "<add key=\"ApiKey\" value=\"§\" />",
    "<property name=\"db.password\">§</property>",
    "<key>API_KEY</key>\n<string>§</string>",
    "env:\n  - name: DB_PASSWORD\n    value: §\n",
    "{\"name\": \"DB_PASSWORD\", \"value\": \"§\"}",
    "variable \"db_password\" {\n  default = \"§\"\n}",
    "ENV DB_PASSWORD §",
    "ENV A=1 DB_PASSWORD=§ B=2",
    "url: postgres://{{ .Values.user }}:§@{{ .Values.host }}/db",
    "url: postgres://<%= user %>:§@<%= host %>/db",
    "URL=postgres://${DB_USER:-app}:§@%HOST%/db",
    "URL=postgres://$(DB_USER):§@$(HOST)/db",
    "curl -u ${LOGIN}:§ https://x.test",
    "curl -H 'Authorization: Bearer §' x",
    "spring.datasource.password=§\r\n",
    "[db]\npassword = §\n",
    "password: § # rotate",
    "password: >-\n  §\nuser: app",
    "password:\n  §\n",
    "  - POSTGRES_PASSWORD=§",
    "  - \"POSTGRES_PASSWORD=§\"",
    "PASSWORD: ${DB_PASSWORD:-§}",
    "export PGPASSWORD='§'",
    "mysql --password=§ app",
    "login --password § --user app",
    "password: &shared §",
    "db: {user: app, password: §}",
    "requirepass §",
    "storePassword \"§\"",
    "//registry.test/:_authToken=§",
    "CREATE USER app WITH PASSWORD '§';",
    "CREATE USER app IDENTIFIED BY '§';",
];

const PLAIN_CODE: &[&str] = &[
    r#"TOKEN = "[A-Za-z_][A-Za-z0-9_]*""#,
    r#"password = r"^\w{8,64}$""#,
    r#"access_token = "/oauth2/access_token""#,
    r#"token = "https://x.test/oauth2/token""#,
    r#"private_key = "server2.pem""#,
    r#"URL = "postgres://app:#{db_password}@db/x""#,
    r#"URL = f"postgres://app:{password2}@db/x""#,
    r#"URL = "postgres://%s:%(pw)s@db/x""#,
    r#"URL = f"postgres://{user}:{quote(word2)}@{host}/db""#,
    r#"URL = format("postgres://%1$s:%2$s@%3$s/db"); Sprintf("x://a:%[2]s@%[3]s")"#,
    r#"URL = "postgres://<user>:<password>@<host>/db""#,
    r#"URL = "postgres://" + user + ":" + word2 + "@" + host"#,
    r#"URL = f"https://{host}:{port}/@{handle}"; GIT = "ssh://git@x.test:team/app@v1""#,
    "const (\n\tGrantPassword Grant = \"resource-owner\"\n\tAuthPassword AuthKind = \"pbkdf2sha1\"\n)",
    r#"const userPassword contextKey = "login""#,
    "<Input\n  secret title=\"made4up9value\"\n/>",
    r#"query("SELECT password FROM users WHERE password IS NULL AND name = 'made4up9value'")"#,
    r#"def login(password: List[str], host: List[str] = "made4up9value"): ..."#,
    r#"if not password: reason = "forbidden""#,
    "user, password = \"administrator\", ask()",
    r#"token = Env("S3_TOKEN_2"); password = Column("made4up9value", Text); secret = Symbol("internal")"#,
    r#"password = "v1#{fetch_word}""#,
    r#"password = f"v1{fetch(2)}""#,
    r#"let password = "v1\(word)""#,
    "const token = `v2-${id}-abc123`",
    r#"val password = "$dbPassword2""#,
    r#"password = "<your-password-1>""#,
    r#"api_key = "YOUR_API_KEY_1""#,
    r#"password = os.environ["DB_PASSWORD2"]"#,
    r#"password = getpass("Password2:")"#,
    "password = sha256sum",
    r#"schema = {"password": {"minLength": 8}, "secret": ["required", "min:12"]}"#,
    r#"re.compile(r"(?P<token>[\x00-\x08:a-zA-Z]+)")"#,
    r#"should_pass("sqlite3.dll"); alias("HTTPPasswordMgr", "urllib2")"#,
    "x=`a`+`;this.flowKey=!1,this.flowLevel=0,this.indent2=0,this.level3=1",
    r#"url = "x?password="+typed1+"&b""#,
    r#"labels = {password: "Password", newPassword: "Contraseña", token: "Enter 6 digits"}"#,
    r#"PASSWORD = "new_password"; API_KEY = "x-api-key""#,
    r#"type = hidden ? "password" : "search""#,
    r#"fields = ("password1", "password2")"#,
    r#"token = "keyword.control.es6""#,
    r#"TOKEN_TYPE = "made4up9value"; PASSWORD_HASHER = "pbkdf2_sha256""#,
    r#"cacheKey = "9f86d081884c7d659a2feaa0c55ad015""#,
    r#"bypass = "made4up9value"; tokenizer = "cl100k_base""#,
    r#"header = "Bearer " + token2; help = "Bearer authentication""#,
    "const HEADER = \"-----BEGIN PRIVATE KEY-----\";\nfunction convertPkcs8PemToBinaryArrayBufferForTheBrowser(pem) \
     throws NoSuchAlgorithmException { return pem.indexOf(\"-----END\"); }",
];

const PLAIN_CONFIG: &[&str] = &[
    "privateKey: keys/deploy_ed25519",
    "existingSecret: postgres15-credentials",
    "existingUserSecretKey: username",
    "<a type=\"Web, Culture=neutral, PublicKeyToken=b03f5f7f11d50a3a\"/>",
    "resource adminPasswordSecret 'Microsoft.KeyVault/vaults/secrets@2022-07-01' = {",
    "secretName: postgres15-credentials",
    "secretKeyRef:\n  name: db15\n  key: password2",
    "- name: DB_PASSWORD\n  valueFrom:\n    x: y",
    "password: ${DB_PASSWORD}",
    "password: $DB_PASSWORD_2",
    "password: {{ .Values.db2.password }}",
    "token: ${{ secrets.NPM_TOKEN2 }}",
    "password: <%= ENV['PW2'] %>",
    "PASSWORD=$(cat /run/secrets/db2)",
    "PASSWORD=${PASSWORD:?missing2}",
    "password = var.db_password2",
    "password: !secret db2",
    "password:\n  type: string",
    "password: required",
    "PASSWORD=\nUSER=admin123",
    "DB_PASSWORD_FILE=/run/secrets/db2",
    "<string name=\"password\">Passwort</string>",
    "The password is checked, and the token: nothing.",
    "\"js-tokens\": \"^4.0.0\", \"next-auth\": \"4.24.5\", \"jsonwebtoken\": \"^9.0.2-beta.1\", \"secret\": \"~1.2.3\"",
];

fn masked(text: &str, is_code: bool) -> String {
    let mut text = text.to_owned();
    let findings = find(&text, is_code);
    mask(&mut text, &findings);
    text
}

/// The forms that do not come out with just `secret` covered.
fn failures(forms: &[&str], secret: &str, is_code: bool) -> Vec<String> {
    let cover =
        if secret.len() < 8 { "*".repeat(secret.len()) } else { format!("[masked]{}", "*".repeat(secret.len() - 8)) };
    let mut failures = Vec::new();
    for form in forms {
        let shown = masked(&form.replace('§', secret), is_code);
        if shown != form.replace('§', &cover) {
            failures.push(shown);
        }
    }
    failures
}

fn random(alphabet: &str, length: usize, state: &mut u64) -> String {
    let mut next = || {
        *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        char::from(alphabet.as_bytes()[(*state >> 33) as usize % alphabet.len()])
    };
    (0..length).map(|_| next()).collect()
}

const NONE: [&str; 0] = [];
const BASE64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

#[test]
fn every_form_is_masked() {
    for secret in ["made4up9value", &random(&BASE64[..62], 32, &mut 1), &random("0123456789abcdef", 40, &mut 2)] {
        assert_eq!(failures(CODE, secret, true), NONE);
        assert_eq!(failures(CONFIG, secret, false), NONE);
    }
}

#[test]
fn what_is_no_secret_stays() {
    assert_eq!(failures(PLAIN_CODE, "", true), NONE);
    assert_eq!(failures(PLAIN_CONFIG, "", false), NONE);
}

#[test]
fn passwords_that_people_choose_are_masked() {
    let chosen = "hunter2 letmein 123456 Pa$$w0rd $ecret123 Tr0ub<dor%s3 ab$(9cd!x correct-horse-battery super-secret-key P@ssword! pässwört1";
    for secret in chosen.split(' ') {
        assert_eq!(failures(&["DB_PASSWORD = '§'", "db.setPassword(\"§\")"], secret, true), NONE);
        assert_eq!(failures(&["db:\n  password: §\n"], secret, false), NONE);
    }
    assert_eq!(failures(&["curl -s -u admin:§ https://x.test"], "hunter2", false), NONE);
    assert_eq!(failures(&["const apiKey Key = \"§\"", "DECLARE @password varchar(9) = '§'"], "letmein", true), NONE);
    assert_eq!(failures(&["passphrase = '§'"], "correct horse battery staple", true), NONE);
}

#[test]
fn generated_keys_are_masked_whatever_signs_they_hold() {
    let mut state = 3;
    for _ in 0..1000 {
        let django = random("abcdefghijklmnopqrstuvwxyz0123456789!@#$%^&*(-_=+)", 50, &mut state);
        assert_eq!(failures(&["SECRET_KEY = '§'"], &django, true), NONE);
        assert_eq!(failures(&["SECRET_KEY=§"], &django, false), NONE);
        assert_eq!(failures(&["secret_access_key = §"], &random(BASE64, 40, &mut state), false), NONE);
    }
}

#[test]
fn only_the_text_of_a_private_key_is_masked() {
    let forms = [
        "BEGIN\n§\n§\n¶\nEND\n",
        "key: |\r\n  BEGIN\r\n  §\r\n  ¶\r\n  END\r\n",
        "BEGIN\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B2C3D4E5F60718293A4B5C6D7E8F9\n\n§\n¶\nEND",
        r#"{"private_key": "BEGIN\n§\n§\n¶\nEND\n"}"#,
        "pem = \"BEGIN\\n\" +\n  \"§\\n\" +\n  \"¶\\n\" +\n  \"END\";",
        "text.append(\"BEGIN\");\ntext.append(\"§\");\ntext.append(\"§\");\ntext.append(\"¶\");\ntext.append(\"END\");",
        "KEY=BEGIN § § ¶ END",
        "cut = 'BEGIN\\n§'\nnext_statement()",
    ];
    let line = random(BASE64, 64, &mut 4);
    for form in forms {
        let form = form.replace("BEGIN", &["-----BEGIN RSA", "PRIVATE KEY-----"].join(" ")).replace("END", "-----END");
        let text = form.replace('§', &line).replace('¶', "abcdefg=");
        let expected = form.replace('§', &format!("[masked]{}", "*".repeat(56))).replace('¶', "[masked]");
        assert_eq!(masked(&text, true), expected);
        assert_eq!(find(&text, true).len(), 1);
    }
}

#[test]
fn a_very_long_secret_is_masked() {
    let secret = random("0123456789abcdef", 70_000, &mut 5);
    assert!(failures(&["{\"token\": \"§\"}", "token: §"], &secret, false).is_empty());
}

#[test]
fn masking_moves_no_byte_and_no_line() {
    let pieces = [
        "password",
        "token",
        "=",
        ":",
        "\"",
        "'",
        "`",
        "\"\"\"",
        "\\",
        "\n",
        "\r",
        " ",
        "é",
        "表",
        "made4up9value",
        "(",
        ")",
        "${",
        "}",
        "<",
        ">",
        ";",
        ",",
        "+",
        "://a:",
        "@",
        "value",
        "Bearer ",
        "passphrase",
    ];
    let alphabet: String = (0..pieces.len() as u8).map(char::from).collect();
    let breaks = |text: &str| text.match_indices(['\n', '\r']).map(|(at, _)| at).collect::<Vec<_>>();
    let mut state = 6;
    for round in 0..20_000 {
        let text: String = random(&alphabet, 12, &mut state).bytes().map(|index| pieces[usize::from(index)]).collect();
        let shown = masked(&text, round % 2 == 0);
        assert_eq!((shown.len(), breaks(&shown)), (text.len(), breaks(&text)), "{text:?}");
    }
}

#[test]
fn a_wide_space_may_end_a_joined_literal() {
    let text = "password = \"made4up9\\\"\"\"value\u{3000}\n";
    assert_eq!(masked(text, true).len(), text.len());
}

#[test]
fn secret_files_are_known_by_name() {
    for path in [".env", "a/.envrc", ".env-production", ".env_local", ".env.local", "prod.env", "a/id_rsa", "tls.KEY"] {
        assert!(is_secret_file(path), "{path}");
    }
    for path in [".env.js", ".env.ts", ".env.d.ts", ".env.example", "sample.env", ".environment", "env.py", ".env/a.c"]
    {
        assert!(!is_secret_file(path), "{path}");
    }
}

#[test]
fn in_a_secret_file_a_name_is_enough() {
    let text = "PORT=80\nexport MAIL_KEY=plainword\nOTHER_KEY=$MAIL_KEY\nmachine x login a password other\n";
    let values: Vec<&str> = find_in_secret_file(text).into_iter().map(|found| &text[found.bytes]).collect();
    assert_eq!(values, ["plainword", "other"]);
}
