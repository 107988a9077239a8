package nettest

import (
	"context"
	"net"
	"strings"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
)

// ServeDNS answers for the world's names on a loopback port until the test ends. It returns a real resolver that asks only there.
func (w *World) ServeDNS(t testing.TB) *net.Resolver {
	server, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	go func() {
		for buffer := make([]byte, 4096); ; {
			n, from, err := server.ReadFrom(buffer)
			if err != nil {
				return
			}
			var query dnsmessage.Message
			if query.Unpack(buffer[:n]) == nil && len(query.Questions) == 1 {
				reply, _ := w.answer(query).Pack() // If either fails, the lookup does.
				_, _ = server.WriteTo(reply, from)
			}
		}
	}()
	return &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "udp", server.LocalAddr().String())
	}}
}

func (w *World) answer(query dnsmessage.Message) *dnsmessage.Message {
	question := query.Questions[0]
	reply := &dnsmessage.Message{Header: dnsmessage.Header{ID: query.ID, Response: true, Authoritative: true}, Questions: query.Questions}
	add := func(body dnsmessage.ResourceBody) {
		header := dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class}
		reply.Answers = append(reply.Answers, dnsmessage.Resource{Header: header, Body: body})
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	name := strings.TrimSuffix(question.Name.String(), ".")
	switch {
	case len(w.hosts[name])+len(w.texts[name]) == 0:
		reply.RCode = dnsmessage.RCodeNameError
	case question.Type == dnsmessage.TypeTXT:
		for _, text := range w.texts[name] {
			// A record is a list of strings, and providers do cut a value into several.
			add(&dnsmessage.TXTResource{TXT: []string{text[:len(text)/2], text[len(text)/2:]}})
		}
	case question.Type == dnsmessage.TypeA:
		for _, address := range w.hosts[name] {
			if address.Is4() {
				add(&dnsmessage.AResource{A: address.As4()})
			}
		}
	}
	return reply
}
