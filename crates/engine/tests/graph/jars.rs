//! Writes a jar without a compiler. See <https://docs.oracle.com/javase/specs/jvms/se21/html/jvms-4.html>.

use std::io::Write;

#[derive(Default)]
struct Pool {
    bytes: Vec<u8>,
    count: u16,
}

impl Pool {
    fn add(&mut self, tag: u8, number: u16, rest: &str) -> u16 {
        self.bytes.push(tag);
        self.bytes.extend(number.to_be_bytes());
        self.bytes.extend(rest.as_bytes());
        self.count += 1;
        self.count
    }

    fn text(&mut self, text: &str) -> u16 {
        self.add(1, text.len() as u16, text)
    }

    fn class(&mut self, name: &str) -> u16 {
        let name = self.text(name);
        self.add(7, name, "")
    }

    /// A list of attributes that holds one signature.
    fn signature(&mut self, text: &str) -> [u16; 5] {
        [1, self.text("Signature"), 0, 2, self.text(text)]
    }
}

/// A jar with one public interface. Each method is a name, a descriptor and a generic signature.
pub fn of_interface(name: &str, signature: &str, methods: &[(&str, &str, &str)]) -> Vec<u8> {
    let mut pool = Pool::default();
    let mut body = vec![0x601, pool.class(name), pool.class("java/lang/Object"), 0, 0, methods.len() as u16];
    for (name, descriptor, signature) in methods {
        body.extend([0x401, pool.text(name), pool.text(descriptor)]);
        body.extend(pool.signature(signature));
    }
    body.extend(pool.signature(signature));
    let bytes = |numbers: &[u16]| numbers.iter().flat_map(|number| number.to_be_bytes()).collect::<Vec<u8>>();
    let class = [bytes(&[0xCAFE, 0xBABE, 0, 52, pool.count + 1]), pool.bytes, bytes(&body)].concat();

    let mut jar = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut jar);
    let path = format!("{name}.class");
    let (mut entry, config) = archive.new_file(path.as_str()).start().unwrap();
    let mut writer = config.wrap(&mut entry);
    writer.write_all(&class).unwrap();
    let (_, descriptor) = writer.finish().unwrap();
    entry.finish(descriptor).unwrap();
    archive.finish().unwrap();
    jar
}
