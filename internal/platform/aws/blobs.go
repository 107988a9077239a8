package aws

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"assay/internal/platform"
)

// Blobs is the blob port on S3. S3 tells a missing object from a forbidden one
// only to a role that may list the bucket.
type Blobs struct {
	client *s3.Client
	bucket string
}

// Put implements platform.Blobs.
func (b Blobs) Put(ctx context.Context, name string, data []byte) error {
	return b.PutStream(ctx, name, bytes.NewReader(data))
}

// PutStream implements platform.Blobs.
func (b Blobs) PutStream(ctx context.Context, name string, content io.ReadSeeker) error {
	if _, err := b.client.PutObject(ctx, &s3.PutObjectInput{Bucket: &b.bucket, Key: &name, Body: content}); err != nil {
		return fmt.Errorf("s3 put %s: %w", name, err)
	}
	return nil
}

// Link implements platform.Blobs with a presigned URL, which must be fetched without an Authorization header.
func (b Blobs) Link(ctx context.Context, name string, as platform.Download, lifetime time.Duration) (string, error) {
	signed, err := s3.NewPresignClient(b.client).PresignGetObject(ctx, &s3.GetObjectInput{
		Bucket: &b.bucket, Key: &name, ResponseContentType: &as.ContentType, ResponseContentDisposition: new(as.Disposition()),
	}, s3.WithPresignExpires(lifetime))
	if err != nil {
		return "", fmt.Errorf("s3 presign %s: %w", name, err)
	}
	return signed.URL, nil
}

// Get implements platform.Blobs.
func (b Blobs) Get(ctx context.Context, name string) ([]byte, error) {
	object, err := b.client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.bucket, Key: &name})
	if _, missing := errors.AsType[*types.NoSuchKey](err); missing {
		return nil, fmt.Errorf("%w: %s", platform.ErrNoBlob, name)
	} else if err != nil {
		return nil, fmt.Errorf("s3 get %s: %w", name, err)
	}
	data, err := io.ReadAll(object.Body)
	return data, errors.Join(err, object.Body.Close())
}

// Delete implements platform.Blobs.
func (b Blobs) Delete(ctx context.Context, folder string) error {
	pages := s3.NewListObjectsV2Paginator(b.client, &s3.ListObjectsV2Input{Bucket: &b.bucket, Prefix: new(folder + "/")})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err == nil && len(page.Contents) > 0 {
			err = b.deleteObjects(ctx, page.Contents)
		}
		if err != nil {
			return fmt.Errorf("s3 delete %s: %w", folder, err)
		}
	}
	return nil
}

func (b Blobs) deleteObjects(ctx context.Context, objects []types.Object) error {
	batch := types.Delete{Quiet: new(true)}
	for _, object := range objects {
		batch.Objects = append(batch.Objects, types.ObjectIdentifier{Key: object.Key})
	}
	out, err := b.client.DeleteObjects(ctx, &s3.DeleteObjectsInput{Bucket: &b.bucket, Delete: &batch})
	if err == nil && len(out.Errors) > 0 { // which come with status 200
		err = fmt.Errorf("%d objects stayed, the first with %s", len(out.Errors), sdk.ToString(out.Errors[0].Code))
	}
	return err
}
