// Package remoteimage downloads an image from the web, within limits and without credentials.
package remoteimage

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	maxImageBytes    = 16 << 20
	maxRedirectCount = 5
	maxParallelCount = 6
	fetchTimeout     = 30 * time.Second
)

var (
	// client has no cookie jar.
	client = &http.Client{Timeout: fetchTimeout, CheckRedirect: prepareRedirect}

	fetchSemaphore = make(chan struct{}, maxParallelCount)

	errTooLarge = fmt.Errorf("the image is larger than %d MiB", maxImageBytes>>20)
)

func prepareRedirect(request *http.Request, previous []*http.Request) error {
	if len(previous) > maxRedirectCount {
		return fmt.Errorf("the server redirected more than %d times", maxRedirectCount)
	}
	request.Header.Del("Referer")
	request.URL.User = nil
	return nil
}

// FetchDataURL returns the image at address, an HTTP or HTTPS URL, as a data URL.
// It sends no cookie, no referrer, and no user name or password that address contains.
func FetchDataURL(ctx context.Context, address string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", errors.New("the address is not a valid URL")
	}
	request.URL.User = nil
	request.Header.Set("Accept", "image/*")
	request.Header.Set("User-Agent", "Sidenote")
	select {
	case fetchSemaphore <- struct{}{}:
		defer func() { <-fetchSemaphore }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	response, err := client.Do(request)
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return "", fmt.Errorf("cannot load the image: %w", urlErr.Err) // urlErr repeats the address, which is note text
	}
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	return readDataURL(response)
}

func readDataURL(response *http.Response) (string, error) {
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("the server answered with status %d", response.StatusCode)
	}
	if response.ContentLength > maxImageBytes {
		return "", errTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxImageBytes+1))
	if err != nil {
		return "", fmt.Errorf("cannot load the image: %w", err)
	}
	if len(data) > maxImageBytes {
		return "", errTooLarge
	}
	mediaType := http.DetectContentType(data)
	if !strings.HasPrefix(mediaType, "image/") {
		// DetectContentType knows neither SVG nor AVIF. A malformed header gives "", which is refused below.
		mediaType, _, _ = mime.ParseMediaType(response.Header.Get("Content-Type"))
	}
	if !strings.HasPrefix(mediaType, "image/") {
		return "", errors.New("the address is not an image")
	}
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data), nil
}
