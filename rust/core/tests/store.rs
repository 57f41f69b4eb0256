use copytrail_core::Error;
use copytrail_core::index::folder::{self, WriteLock};
use copytrail_core::index::{NewDocument, Store};

fn texts(store: &Store) -> Vec<String> {
    store.documents().unwrap().iter().map(|document| document.text().unwrap()).collect()
}

#[test]
fn a_shards_writer_and_the_wholes_exclude_each_other() {
    let root = tempfile::tempdir().unwrap();
    folder::create(root.path(), 2).unwrap();
    let shards = folder::shards(root.path()).unwrap();
    let both = [&shards[0], &shards[1]].map(|shard| WriteLock::take(shard).unwrap());
    assert!(matches!(WriteLock::take(root.path()), Err(Error::Locked)));
    assert!(matches!(WriteLock::take(&shards[0]), Err(Error::Locked)));
    drop(both);
    let _whole = WriteLock::take(root.path()).unwrap();
    assert!(matches!(WriteLock::take(&shards[1]), Err(Error::Locked)));
}

#[test]
fn erasure_ends_once_no_reader_holds_the_files() {
    let root = tempfile::tempdir().unwrap();
    folder::create(root.path(), 1).unwrap();
    let store = Store::Folder(root.path().into());
    let mut random = fastrand::Rng::with_seed(1);
    // So long that its files are mapped.
    let kept: String = (0..40_000).map(|_| format!("{:x} ", random.u32(..))).collect();
    let mut writer = store.writer().unwrap();
    let new = |text| NewDocument { text, header: b"", tags: vec![], rank: 0, sketches: b"" };
    writer.add(&[new("secret"), new(&kept)]).unwrap();
    writer.commit().unwrap();

    let reader = store.snapshot().unwrap();
    writer.delete(&reader.documents().unwrap()[0]).unwrap();
    writer.erase();
    writer.commit().unwrap();
    // Windows may refuse to delete the reader's files.
    assert_eq!(writer.tidy().is_err(), writer.is_erasure_pending());
    assert_eq!(reader.documents().unwrap()[0].text().unwrap(), "secret");
    drop(reader);
    writer.tidy().unwrap();
    assert!(!writer.is_erasure_pending());
    writer.close().unwrap();
    assert_eq!(texts(&store), [kept]);
    for file in root.path().join("index-1").read_dir().unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        assert!(!bytes.windows(6).any(|window| window == b"secret"));
    }
}
