package cell

import (
	"strings"
)

// A scanner reads text from left to right.
type scanner struct {
	text string
	at   int
}

func (s *scanner) done() bool { return s.at == len(s.text) }

func (s *scanner) peek() byte {
	if s.done() {
		return 0
	}
	return s.text[s.at]
}

// skip passes over any run of the given bytes, and reports whether there was one.
func (s *scanner) skip(set string) bool {
	start := s.at
	for !s.done() && !isDigit(s.text[s.at]) && strings.IndexByte(set, s.text[s.at]) >= 0 {
		s.at++
	}
	return s.at > start
}

func (s *scanner) number(maxDigits int) (n, digits int) {
	for ; digits < maxDigits && isDigit(s.peek()); digits++ {
		n = n*10 + int(s.text[s.at]-'0')
		s.at++
	}
	return n, digits
}

// pair reads one of the marks, if any are given, and then minutes or seconds.
func (s *scanner) pair(marks string) (int, bool) {
	before := s.at
	if marks == "" || s.skip(marks) {
		if n, digits := s.number(2); digits == 2 && n < 60 {
			return n, true
		}
	}
	s.at = before
	return 0, false
}

func (s *scanner) fraction() {
	if s.skip(".,") {
		s.number(9)
	}
}

// word reads ASCII letters, and any of the extra bytes.
func (s *scanner) word(extra string) string {
	start := s.at
	for !s.done() && ((s.text[s.at]|0x20)-'a' < 26 || strings.IndexByte(extra, s.text[s.at]) >= 0) {
		s.at++
	}
	return s.text[start:s.at]
}

// named reads one of the names, whole or cut to three letters or more, and returns its number from 1.
func (s *scanner) named(names []string) int {
	if isDigit(s.peek()) {
		return 0
	}
	before := s.at
	if word := s.word(""); len(word) >= 3 {
		for i, name := range names {
			if len(word) <= len(name) && strings.EqualFold(word, name[:len(word)]) {
				return i + 1
			}
		}
	}
	s.at = before
	return 0
}
