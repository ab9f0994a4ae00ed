package main

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
)

func main() {
	input, _ := io.ReadAll(os.Stdin)
	items := strings.Split(string(input), "\x02")
	for index := 1; index < len(items); index += 2 {
		for _, found := range regexp.MustCompile(items[index-1]).FindAllString(items[index], -1) {
			fmt.Print(found, "\x01")
		}
		fmt.Print("\x02")
	}
}
