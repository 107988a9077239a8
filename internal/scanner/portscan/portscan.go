// Package portscan finds out which services a host offers. It connects, listens,
// and says no more than a client's greeting.
package portscan

import (
	"net"
	"net/url"
	"slices"
	"strconv"
)

// What stands for an HTTP method and an input's location where a service is meant.
const (
	Method = "TCP"
	Input  = "port"
)

// usual leaves out printers and industrial controllers, which act on whatever they are sent.
var usual = []uint16{
	21, 22, 23, 25, 53, 80, 81, 110, 111, 135, 139, 143, 389, 443, 445, 465, 587, 636, 873, 990, 993, 995,
	1080, 1433, 1521, 1883, 2049, 2181, 2222, 2375, 2376, 2379, 3000, 3128, 3306, 3389, 4443, 5000, 5432, 5601, 5672, 5900, 5984, 5985,
	6379, 6443, 7001, 8000, 8008, 8080, 8081, 8086, 8088, 8443, 8500, 8888, 8983, 9000, 9042, 9090, 9092, 9200, 9443,
	10250, 11211, 15672, 27017,
}

// ToTry lists the usual ports, the target's own and the named ones. The gate refuses those that are not permitted.
func ToTry(target string, named []uint16) []uint16 {
	all := slices.Concat(usual, named)
	if u, err := url.Parse(target); err == nil {
		if port, err := strconv.ParseUint(u.Port(), 10, 16); err == nil {
			all = append(all, uint16(port))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Host gives the host name of a target's URL.
func Host(target string) string {
	u, err := url.Parse(target)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

// Address gives host:port for a port of the target's host.
func Address(target string, port uint16) string {
	return net.JoinHostPort(Host(target), strconv.Itoa(int(port)))
}
