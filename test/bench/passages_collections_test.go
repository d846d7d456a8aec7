package bench

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"sidenote/test/harness"
)

// A collection is a vault with questions whose relevant notes are known.
type collection struct {
	Corpus
	questions []labelledQuestion
	minNDCG   float64 // the absolute target, or 0
}

type labelledQuestion struct {
	text          string
	relevantPaths []string
	answer        string // a substring of the right passage, or "" if that is unknown
}

// loadCranfield returns the Cranfield collection in archive: each abstract is a note, named by its number.
func loadCranfield(b *testing.B, archive string) collection {
	dir := extractArchive(b, archive)
	var documents struct {
		Items []struct {
			Number string `xml:"docno"`
			Text   string `xml:"text"`
		} `xml:"doc"`
	}
	harness.Must(b, xml.Unmarshal([]byte("<all>"+harness.ReadFile(b, dir, "cran.all.1400.xml")+"</all>"), &documents))
	notes := map[string]string{}
	for _, document := range documents.Items {
		notes[document.Number+".md"] = document.Text
	}
	var topics struct {
		Titles []string `xml:"top>title"`
	}
	harness.Must(b, xml.Unmarshal([]byte(harness.ReadFile(b, dir, "cran.qry.xml")), &topics))
	questions := make([]labelledQuestion, len(topics.Titles))
	for i, title := range topics.Titles {
		questions[i].text = title
	}
	for line := range strings.Lines(harness.ReadFile(b, dir, "cranqrel.trec.txt")) {
		fields := strings.Fields(line) // the topic from 1, an iteration, the document, the relevance
		topic, err := strconv.Atoi(fields[0])
		harness.Must(b, err)
		if fields[3] != "0" {
			questions[topic-1].relevantPaths = append(questions[topic-1].relevantPaths, fields[2]+".md")
		}
	}
	return collection{Corpus{"Cranfield", CreateCachedDir(b, "cranfield", notes), notes}, questions, 0.40}
}

// loadVaultQuestions returns a collection for each split of the questions about vault in directory, if there are any.
// A line of VAULT.tsv has the split's name, the question, a substring of the answer, and the relevant paths.
func loadVaultQuestions(b *testing.B, directory string, vault Corpus) (collections []collection) {
	if !harness.FileExists(directory, vault.Name+".tsv") {
		return nil
	}
	indexBySplit := map[string]int{}
	for line := range strings.Lines(harness.ReadFile(b, directory, vault.Name+".tsv")) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		i, exists := indexBySplit[fields[0]]
		if !exists {
			i = len(collections)
			indexBySplit[fields[0]] = i
			collections = append(collections, collection{Corpus: vault})
			collections[i].Name += ", " + fields[0]
		}
		collections[i].questions = append(collections[i].questions, labelledQuestion{fields[1], fields[3:], fields[2]})
	}
	return collections
}

// loadCollections returns those in the directory that SIDENOTE_DATA names: cranfield.tar.gz, and questions/VAULT.tsv
// for the vaults of LoadSourceCorpora.
func loadCollections(b *testing.B) []collection {
	directory := os.Getenv("SIDENOTE_DATA")
	if directory == "" {
		return nil
	}
	collections := []collection{loadCranfield(b, filepath.Join(directory, "cranfield.tar.gz"))}
	for _, vault := range LoadSourceCorpora(b) {
		collections = append(collections, loadVaultQuestions(b, filepath.Join(directory, "questions"), vault)...)
	}
	return collections
}
