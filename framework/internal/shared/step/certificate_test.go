package step_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestAnExpiredCertificateDiffersOnlyInItsEnd(t *testing.T) {
	ca, other := issue(t, "ca", nil), issue(t, "other", nil)
	server := issue(t, "server.dc1.consul", &ca)
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: "server-cert", Namespace: "default"},
		Data:       map[string][]byte{"tls.crt": server.certPEM, "tls.key": server.keyPEM},
	}
	_, env := newLab(t, secret)
	expireWith := func(signer issued) error {
		return do(t, env, fmt.Sprintf("expireCertificate: {secret: server-cert, caCert: %q, caKey: %q}", signer.certPEM, signer.keyPEM))
	}

	wantError(t, expireWith(other), "another CA signed")
	must(t, expireWith(ca))

	must(t, env.Mutator.Kube().Get(t.Context(), client.ObjectKeyFromObject(secret), secret))
	expired, err := tls.X509KeyPair(secret.Data["tls.crt"], secret.Data["tls.key"])
	must(t, err)
	options := x509.VerifyOptions{DNSName: "server.dc1.consul", Roots: x509.NewCertPool()}
	options.Roots.AddCert(ca.cert)
	_, err = expired.Leaf.Verify(options)
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); !ok || invalid.Reason != x509.Expired {
		t.Errorf("now: have %v, want it to have expired", err)
	}
	options.CurrentTime = expired.Leaf.NotBefore
	if _, err := expired.Leaf.Verify(options); err != nil {
		t.Errorf("at its start: %v", err)
	}
}

type issued struct {
	cert            *x509.Certificate
	key             ed25519.PrivateKey
	certPEM, keyPEM []byte
}

// issue makes a certificate that is good for a day. With no signer it is a CA.
func issue(t *testing.T, name string, signer *issued) issued {
	t.Helper()
	public, key, err := ed25519.GenerateKey(rand.Reader)
	must(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, DNSNames: []string{name}, IsCA: signer == nil, BasicConstraintsValid: true,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
	}
	if signer == nil {
		signer = &issued{cert: template, key: key}
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, signer.cert, public, signer.key)
	must(t, err)
	cert, err := x509.ParseCertificate(signed)
	must(t, err)
	keyBytes, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	return issued{
		cert: cert, key: key,
		certPEM: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}),
		keyPEM:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyBytes}),
	}
}
