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
	for lines := strings.Split(string(input), "\n"); len(lines) > 2; lines = lines[3:] {
		fmt.Println(regexp.MustCompile(lines[0]).ReplaceAllString(lines[2], lines[1]))
	}
}
