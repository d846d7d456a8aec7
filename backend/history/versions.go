package history

import (
	"database/sql"
	"errors"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"sidenote/backend/errcode"
)

// ErrVersionNotFound means that no stored version has the requested hash.
var ErrVersionNotFound = errcode.Errorf(CodeVersionNotFound, "that version is not stored")

// PackSize is the target uncompressed size of a Pack, in bytes.
const PackSize = 512 << 10

// A Pack is a batch of versions that are compressed and stored together.
type Pack struct {
	versions   []versionLocation
	data       []byte
	compressed []byte
}

// versionLocation is the range of a version in its pack's uncompressed data.
type versionLocation struct {
	hash         string
	offset, size int
	base         string // the hash of the version that the bytes are a delta against, or empty
}

// Add puts a copy of data in the pack, under its content hash.
func (p *Pack) Add(hash string, data []byte) { p.addEncoded(hash, "", data) }

func (p *Pack) addEncoded(hash, baseHash string, data []byte) {
	p.versions = append(p.versions, versionLocation{hash, len(p.data), len(data), baseHash})
	p.data = append(p.data, data...)
}

// Size returns the bytes added so far.
func (p *Pack) Size() int { return len(p.data) }

// Seal compresses the pack, which is slow and needs no lock. Nothing may be added afterwards.
func (p *Pack) Seal() (err error) {
	if p.compressed == nil {
		p.compressed, err = compressBytes(p.data)
		p.data = nil
	}
	return err
}

// PutPacks stores versions. They are durable once it returns.
func (s *Store) PutPacks(packs []*Pack) error {
	return s.writeInTransaction(func(w *txWriter) { w.putPacks(packs) })
}

func (w *txWriter) putPacks(packs []*Pack) {
	for _, p := range packs {
		isNew := func(v versionLocation) bool {
			return len(queryInTx(w, scanColumn[int], "SELECT 1 FROM versions WHERE hash = ?", v.hash)) == 0
		}
		// Rescanning unchanged files produces a pack with no new version.
		if !slices.ContainsFunc(p.versions, isNew) {
			continue
		}
		w.putPack(p, "INSERT OR IGNORE INTO versions VALUES (?, ?, ?, ?, ?)")
	}
}

func (w *txWriter) putPack(p *Pack, insertVersion string) {
	w.err = errors.Join(w.err, p.Seal())
	id := w.exec("INSERT INTO packs (data) VALUES (?)", p.compressed)
	for _, v := range p.versions {
		w.exec(insertVersion, v.hash, id, v.offset, v.size, v.base)
	}
}

// PutVersion stores a file's bytes under their content hash. They are durable once it returns.
func (s *Store) PutVersion(hash string, data []byte) error {
	return s.PutPacks([]*Pack{{versions: []versionLocation{{hash: hash, size: len(data)}}, data: data}})
}

// PutSuccessor is PutVersion for data that replaces the version previousHash. The caller holds the journal lock.
func (s *Store) PutSuccessor(hash string, data []byte, previousHash string) error {
	pack := &Pack{}
	s.AddSuccessor(pack, hash, data, previousHash)
	return s.PutPacks([]*Pack{pack})
}

// minDeltaTargetSize is the size below which a version is stored whole, since reading a base would cost more.
const minDeltaTargetSize = 8 << 10

// AddSuccessor is Pack.Add for data that replaces the version previousHash: it adds a delta where that is smaller.
// The caller holds the journal lock until the pack is stored, so that the delta's base is not pruned.
//
// A base is always a whole version, so a read applies one delta at most. Deltas grow as a file diverges from their
// base; once they total the file's size, the next version is stored whole and becomes the new base.
func (s *Store) AddSuccessor(pack *Pack, hash string, data []byte, previousHash string) {
	if len(data) < minDeltaTargetSize || previousHash == "" {
		pack.Add(hash, data)
		return
	}
	var baseHash string
	var base []byte
	var deltaBytes int
	var isStored bool
	err := s.withDatabase(func(db *sql.DB) error {
		const query = `
		SELECT hash, (SELECT coalesce(sum(size), 0) FROM versions d WHERE d.base = b.hash AND d.base != ''),
			EXISTS (SELECT 1 FROM versions WHERE hash = ?)
		FROM versions b WHERE hash = (SELECT iif(base = '', hash, base) FROM versions WHERE hash = ?)`
		err := db.QueryRow(query, hash, previousHash).Scan(&baseHash, &deltaBytes, &isStored)
		if err == nil && !isStored {
			base, _, err = s.readEncoded(db, baseHash)
		}
		return err
	})
	if isStored {
		return
	}
	delta := encodeDelta(base, data, min(len(data)/4, len(data)-deltaBytes))
	if err != nil || delta == nil { // a whole version needs no readable base
		pack.Add(hash, data)
		return
	}
	pack.addEncoded(hash, baseHash, delta)
}

// packCache is the pack that a whole version was last read from. Adjacent files of the vault share a pack.
type packCache struct {
	db   *sql.DB
	id   int64
	data []byte
}

// ReadVersion returns the bytes stored under hash, or ErrVersionNotFound.
func (s *Store) ReadVersion(hash string) (data []byte, err error) {
	err = s.withDatabase(func(db *sql.DB) error {
		encoded, baseHash, err := s.readEncoded(db, hash)
		if err != nil || baseHash == "" {
			data = encoded
			return err
		}
		base, _, err := s.readEncoded(db, baseHash)
		if err == nil {
			data, err = applyDelta(base, encoded)
		}
		return err
	})
	return data, err
}

// readEncoded returns a version's bytes in its pack: a delta, unless baseHash is empty. The caller holds s.mu.
func (s *Store) readEncoded(db *sql.DB, hash string) (encoded []byte, baseHash string, err error) {
	cache := s.cachedPack
	if cache.db != db {
		cache = packCache{db: db}
	}
	var id int64
	var v versionLocation
	var compressed []byte
	const query = `SELECT id, start, size, base, iif(id = ?, NULL, data)
		FROM versions JOIN packs ON id = pack WHERE hash = ?`
	err = db.QueryRow(query, cache.id, hash).Scan(&id, &v.offset, &v.size, &v.base, &compressed)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, "", ErrVersionNotFound
	}
	if err == nil && id != cache.id {
		cache.id = id
		cache.data, err = decompressBytes(compressed)
	}
	if err != nil {
		return nil, "", err
	}
	if len(cache.data) <= 2*PackSize && v.base == "" {
		s.cachedPack = cache
	}
	encoded, err = v.extractBytes(cache.data)
	return encoded, v.base, err
}

// extractBytes returns a copy of the version's bytes from the uncompressed packData.
func (v versionLocation) extractBytes(packData []byte) ([]byte, error) {
	if v.offset < 0 || v.size < 0 || v.offset+v.size > len(packData) {
		return nil, errCorruptVersion
	}
	return append([]byte{}, packData[v.offset:v.offset+v.size]...), nil
}

var (
	getEncoder = sync.OnceValues(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithZeroFrames(true), zstd.WithLowerEncoderMem(true),
			zstd.WithWindowSize(PackSize), zstd.WithEncoderConcurrency(0))
	})
	getDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	})
)

func compressBytes(data []byte) ([]byte, error) {
	e, err := getEncoder()
	if err != nil {
		return nil, err
	}
	return e.EncodeAll(data, nil), nil
}

func decompressBytes(compressed []byte) ([]byte, error) {
	d, err := getDecoder()
	if err != nil {
		return nil, err
	}
	return d.DecodeAll(compressed, nil)
}
