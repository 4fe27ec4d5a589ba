//! The `.proto` files: names and numbers, since both travel, as JSON or on the wire.

use std::path::Path;

use prost_reflect::{Cardinality, DescriptorPool, FieldDescriptor, Kind, MethodDescriptor};

use crate::compatibility::{Facts, ROOT, check_promises};
use crate::support::files_under;

#[test]
fn the_protobuf_contract_keeps_its_promises() {
    let schemas = |folder| files_under(&Path::new(ROOT).join(folder), "proto");
    let files = [schemas("proto"), schemas("modules")].concat();
    let crates = files.iter().map(|file| crate_of(file));
    let pool = protox::Compiler::new(crates).unwrap().open_files(&files).unwrap().descriptor_pool();
    check_promises("protobuf.txt", describe(&pool));
}

fn crate_of(file: &Path) -> &Path {
    file.ancestors().find(|folder| folder.join("Cargo.toml").exists()).unwrap()
}

fn describe(pool: &DescriptorPool) -> Facts {
    let mut facts = Facts::new();
    for service in pool.services() {
        facts.extend(service.methods().map(describe_method));
    }
    for message in pool.all_messages() {
        // All in one line, so that one more is a break: stored messages would lack it.
        let required = message.fields().filter(|it| it.cardinality() == Cardinality::Required);
        let required: Vec<_> = required.map(|field| field.number()).collect();
        facts.insert(format!("{} requires {required:?}", message.full_name()));
        facts.extend(message.fields().map(describe_field));
    }
    for choices in pool.all_enums() {
        facts.extend(choices.values().map(|it| format!("{} = {}", it.full_name(), it.number())));
    }
    facts
}

fn describe_method(method: MethodDescriptor) -> String {
    let stream = |is_one| if is_one { "stream " } else { "" };
    let input = format!("{}{}", stream(method.is_client_streaming()), method.input().full_name());
    let output = format!("{}{}", stream(method.is_server_streaming()), method.output().full_name());
    format!("{}({input}) returns ({output})", method.full_name())
}

fn describe_field(field: FieldDescriptor) -> String {
    let kind = match field.kind() {
        Kind::Message(message) => message.full_name().into(),
        Kind::Enum(choices) => choices.full_name().into(),
        scalar => format!("{scalar:?}"),
    };
    let label = match field.containing_oneof() {
        Some(oneof) if oneof.is_synthetic() => "optional ".into(),
        Some(oneof) => format!("oneof {} ", oneof.name()),
        None if field.is_list() || field.is_map() => "repeated ".into(),
        None => String::new(),
    };
    format!("{} = {}: {label}{kind}", field.full_name(), field.number())
}
