package bus

import "testing"

func BenchmarkEmbeddedRoundTrip(b *testing.B) {
	bus, err := Embed()
	if err != nil {
		b.Fatal(err)
	}
	defer bus.Close()
	link, err := bus.NewRun().Local(func(message []byte) []byte { return message[:10] })
	if err != nil {
		b.Fatal(err)
	}
	defer link.Close()
	message := make([]byte, 100)
	b.ReportAllocs()
	for b.Loop() {
		_ = link.Send(b.Context(), message)
		if _, err := link.Receive(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}
